/* The viewer's files, which the script `embed` compiles in. */
#pragma once

#include <stddef.h>

struct asset {
    const char *path; /* NULL ends the list */
    const unsigned char *bytes;
    size_t size;
};

extern const struct asset assets[];
