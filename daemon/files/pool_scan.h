/* Lists what may be sound files in a folder and its subfolders. It passes over hidden files and the
 * side files of DAWs, and follows links but not round in circles. */
#pragma once

#include "base/error.h"

struct folder {
    int count;
    char **names; /* paths within the folder, sorted as strcmp orders them */
};

/* A subfolder that cannot be read is listed as if it were a file, so that opening it tells why.
 * Free the folder even after a failure. */
bool folder_list(struct folder *folder, const char *path, int most, struct problem *problem);
void folder_clear(struct folder *folder);
