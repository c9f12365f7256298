/* The files of the state folder, which are called NAME.state, NAME.scene and NAME.mod. Slow. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "base/capacity.h"
#include "base/error.h"
#include "config/ini_file.h"

#define STATE_KIND "state"
#define SCENE_KIND "scene"
#define MOD_KIND "mod"
/* Before the kind, in the key that a scene or a mod starts with. */
#define VERSION_PREFIX "terrasong-"

struct saved_names {
    int count;
    char (*names)[NAME_SIZE]; /* sorted; the caller's to free, also after a failure */
};

void state_folder_path(const char *folder, const char *name, const char *kind, char path[PATH_MAX]);

/* A folder that is not there holds nothing. Files that no command could name are left out. */
bool state_folder_list(const char *folder, const char *kind, struct saved_names *saved,
                       struct error *error);

/* Writes what `print` makes of `content` by rename, so that an earlier file survives any failure.
 */
bool state_folder_save(const char *folder, const char *name, const char *kind,
                       void (*print)(const void *content, FILE *out), const void *content,
                       struct error *error);

bool state_folder_delete(const char *folder, const char *name, const char *kind,
                         struct error *error);

/* Whether a file's first entry gives its kind, and a version that is no newer than `newest`. */
bool state_folder_check_version(const struct ini_entries *entries, const char *kind, int newest,
                                struct error *error);
