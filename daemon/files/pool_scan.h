/* Lists what may be sound files in a folder and its subfolders. It passes over hidden files and
 * backups, and follows links but not round in circles. */
#pragma once

#include "base/error.h"

struct pool_scan {
    int count;
    char **names; /* paths within the folder, sorted as strcmp orders them */
};

/* A subfolder that cannot be read is listed with a slash at its end. More than `sounds_max` files
 * with a sound's extension are refused. Clear the scan even after a failure. */
bool pool_scan_list(struct pool_scan *scan, const char *path, int sounds_max, struct error *error);
void pool_scan_clear(struct pool_scan *scan);
