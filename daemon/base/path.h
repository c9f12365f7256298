/* Paths as people write them, and the folders that the XDG rules give. Results are the caller's to
 * free, and NULL when memory is short. */
#pragma once

#include <stdbool.h>

/* Expands ~ and ~user, and puts a relative path under `folder`, or under the working folder. */
char *path_absolute(const char *path, const char *folder);

/* The absolute folder that holds a file. */
char *path_folder(const char *path);

/* $VARIABLE/rest, or ~/fallback/rest where the variable is unset or relative. */
char *path_xdg(const char *variable, const char *fallback, const char *rest);

/* Makes a folder and those above it. Leaves errno on failure. */
bool path_make_folder(const char *path);

/* Whether both exist and are one regular file. Either may be NULL. */
bool path_same_file(const char *a, const char *b);
