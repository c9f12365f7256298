/* Colours as controllers send them. */
#pragma once

#include "base/error.h"
#include "schema/message.h"

/* Writes a message's arguments as one list of colours. Strings are joined, and not yet checked.
 * Numbers are red, green and blue for each colour, or those and an alpha, which is left out. They
 * run from 0 to 1, or to 255 if all are whole and one is above 1. */
bool colour_arguments_join(const struct message *message, char text[CONFIG_TEXT_SIZE],
                           struct error *error);
