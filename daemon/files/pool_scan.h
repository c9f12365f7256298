/* Lists what may be sound files in a folder and its subfolders. It passes over hidden files and the
 * side files of DAWs, and follows links but not round in circles. */
#pragma once

#include "base/error.h"

struct pool_scan {
    int count;
    char **names; /* paths within the folder, sorted as strcmp orders them */
};

/* A subfolder that cannot be read is listed as if it were a file, so that opening it tells why.
 * Free the folder even after a failure. */
bool pool_scan_list(struct pool_scan *folder, const char *path, int most, struct error *error);
void pool_scan_clear(struct pool_scan *folder);
