/* The origin of a web page: its scheme, host and port. */
#pragma once

#include <stddef.h>

#include "base/error.h"

enum { ORIGIN_SIZE = 288 };

#define ORIGIN_EXAMPLE "http://localhost:8000"
#define ORIGIN_OPAQUE_REASON                                                                  \
    "a page that is opened as a file has the origin \"null\", which any site can also take; " \
    "serve its folder with `python3 -m http.server`, and give --allow-origin " ORIGIN_EXAMPLE

/* Reads an origin as people type it, and writes it as a browser sends it: in lower case, with no
 * slash at the end, and without the scheme's usual port. */
bool origin_parse(const char *text, size_t length, char origin[ORIGIN_SIZE], struct error *error);

/* Whether it is that of a file or a sandboxed frame, which cannot be told from any other such. */
bool origin_is_opaque(const char *origin);
