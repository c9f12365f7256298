/* A text file in memory, read line by line whatever editor saved it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "base/typeset.h"

struct text_file {
    char *bytes; /* ends in an added NUL; the reader's to free */
    size_t size;
    size_t offset;
    int line_number; /* of the line last given, from 1 */
};

/* The error names the path. */
bool text_file_read(struct text_file *file, const char *path, size_t bytes_max,
                    struct error *error);

/* Refuses UTF-16 and binary files, by their cause. The error does not name the path. */
bool text_file_check(const struct text_file *file, struct error *error);

/* The next line, or NULL. LF, CRLF and CR all end one; a byte-order mark and blanks at either end
 * are left out. The line is cut out of the file's own bytes. */
char *text_file_line(struct text_file *file);
