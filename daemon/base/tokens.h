/* The words of a line in a log, a script or a state: bare, or quoted with JSON's escapes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

struct token {
    char *text; /* NULL at the end of the line, or at a comment */
    bool quoted;
};

/* Cuts the next word out of the line, undoes its escapes in place, and steps past it. Single and
 * typeset quotes serve too, without escapes. */
bool token_next(char **line, struct token *word, struct error *error);

/* The most that quoting can make of so many bytes, with the closing NUL. */
#define QUOTED_SIZE(length) (6 * (length) + 3)

/* Writes text as a quoted word, and returns its length. */
size_t token_quote(char *out, const char *text);
