/* One line of a log or a script: SECONDS ADDRESS [TYPES ARGUMENT...]. */
#pragma once

#include "base/error.h"
#include "schema/message.h"

/* Room for any message that fits a datagram. */
enum { LOG_LINE_SIZE = 12288 };

/* Writes the line with its newline, and returns its length; 0 if it would not fit. */
size_t log_line_format(char line[LOG_LINE_SIZE], double seconds, const struct message *message);

/* Reads a line, and cuts it up for the message's texts. A blank line or a comment gives a message
 * with an empty address. */
bool log_line_parse(char *line, double *seconds, struct message *message, struct error *error);

/* Adds one argument as `oscsend` takes it: a type of i, h, f, d, s or S, and its word. */
bool log_line_add_argument(struct message *message, char type, const char *word,
                           struct error *error);
