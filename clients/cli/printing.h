/* Text and values on standard output, such that nothing in them can steer a terminal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "schema/message.h"

/* Steps past the next character and returns it; '?' stands for a control or a stray byte. */
uint32_t printable_next(const char **text);

/* Like printf, with every character made printable, and then a newline. */
void print_line(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A message's values with spaces between, and for a choice its name alone. */
void format_values(const struct message *message, char *text, size_t size);

/* Judges the errno of a write to standard output, 0 for none. A reader that has left, or a signal
 * to stop, is no failure. */
bool output_was_written(int error_code, struct error *error);
