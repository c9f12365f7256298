/* The files of --input NAME=FILE. They go by name, since a reload may move a name to another
 * member. */
#pragma once

#include <string.h>

#include "base/capacity.h"

struct named_files {
    int count;
    struct named_file {
        char name[NAME_SIZE];
        const char *path;
    } list[INPUTS_MAX];
};

/* The index in the list, or -1. */
static inline int named_files_find(const struct named_files *files, const char *name)
{
    for (int i = 0; i < files->count; i++)
        if (strcmp(files->list[i].name, name) == 0)
            return i;
    return -1;
}
