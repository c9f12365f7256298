/* The blanks, quotes and minus signs that word processors and web pages put in place of plain
 * ones. A whole line is never folded, since a file's name may hold any of them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Copies a word or a number, with a space for each blank and a hyphen for each minus sign. False
 * if it had to be cut to fit `size`. */
bool typeset_fold(char *out, size_t size, const char *text);

/* The bytes of the blank that a text starts with; else 0. */
size_t blank_bytes(const char *text);

/* The bytes of all the blanks that a text starts with. */
size_t blanks_length(const char *text);

/* The bytes before a text's first blank, or before its end. */
size_t word_length(const char *text);

/* Leaves out blanks at both ends. */
char *text_trim(char *text);

/* If a quote opens the text, steps past it and returns the quote that closes it; else NULL. */
const char *typeset_open_quote(char **text);
