/* Saved scenes as files: a line with the version, and then lines as in a config's scene. Slow. */
#pragma once

#include "messages/engine_config.h"

enum { SCENE_FORMAT_VERSION = 1 };

/* Writes the look that the settings hold to FOLDER/NAME.scene, by rename. */
bool scene_file_save(const char *folder, const char *name, const struct settings *settings,
                     struct error *error);

/* Leaves out the values of members that the settings lack. A file with a mistake, or from a later
 * release, is refused whole. On success the scene's values are the caller's to free. */
bool scene_file_load(const char *folder, const char *name, const struct settings *settings,
                     struct scene *scene, struct error *error);
