/* Why something failed, in words for the user. Lower layers fill it in; only the edge prints it. */
#pragma once

#include <stdbool.h>

struct error {
    char text[1024];
};

/* Both return false, so that a failing function can end in `return error_set(...)`. */
bool error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts the place, and a colon, before what the error already says. */
bool error_locate(struct error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
