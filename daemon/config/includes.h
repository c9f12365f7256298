/* A config's files as one list of entries: each `include = FILE` gives way to that file's. */
#pragma once

#include "config/ini_file.h"

/* A config with more files, or with a larger one, is refused. */
enum { CONFIG_FILES_MAX = 64, CONFIG_BYTES_MAX = 1 << 20 };

/* File 0 is the config itself. */
struct includes {
    int count;
    char *paths[CONFIG_FILES_MAX];
    char *bytes[CONFIG_FILES_MAX];  /* that the entries point into; NULL for file 0 */
    bool is_open[CONFIG_FILES_MAX]; /* its end has not been reached */
    struct ini_entries entries;
};

/* On zeroed storage. An error starts with FILE:LINE. `includes_clear` follows either way. */
bool includes_read(struct includes *includes, struct text_file *file, const char *path,
                   struct error *error);
void includes_clear(struct includes *includes);

/* A path as that file means it: absolute, and the caller's to free. NULL when memory is short. */
char *includes_resolve(const char *file_path, const char *text);
