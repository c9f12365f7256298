/* Text from outside, which may be in any encoding. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The length of the well-formed character at `text`, with its code point; 0 if there is none. */
int utf8_decode(const char *text, uint32_t *code);

/* Writes up to four bytes and returns how many. */
int utf8_encode(uint32_t code, char *out);

/* Copies text as valid UTF-8: a stray byte is read as Latin-1, and the end is cut between
 * characters to fit `size`. */
void utf8_copy(char *out, size_t size, const char *text);

/* Controls of both ranges, and the line separators that some viewers obey. */
bool utf8_is_control(uint32_t code);
