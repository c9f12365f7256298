/* Looks into a message that a client has received, whatever its sender put there. */
#pragma once

#include "base/error.h"
#include "schema/message.h"

/* An argument: "" or 0 if it is missing or of the other kind. */
const char *received_text(const struct message *message, int index);
double received_number(const struct message *message, int index);

/* Whether this is the /done, or the /fail, of the command at `address`. A /fail sets `error`. */
bool received_is_done(const struct message *message, const char *address);
bool received_is_fail(const struct message *message, const char *address, struct error *error);
