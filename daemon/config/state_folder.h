/* The files of the state folder, which are called NAME.state and NAME.scene. Slow. */
#pragma once

#include <limits.h>

#include "base/capacity.h"
#include "base/error.h"

#define STATE_KIND "state"
#define SCENE_KIND "scene"

struct saved_names {
    int count;
    char (*names)[NAME_SIZE]; /* sorted; the caller's to free, also after a failure */
};

void state_folder_path(const char *folder, const char *name, const char *kind, char path[PATH_MAX]);

/* A folder that is not there holds nothing. Files that no command could name are left out. */
bool state_folder_list(const char *folder, const char *kind, struct saved_names *saved,
                       struct error *error);

bool state_folder_delete(const char *folder, const char *name, const char *kind,
                         struct error *error);
