/* The mods that /mod/add keeps in the state folder. A file has a line with the version, and then
 * the keys of a [mod] section. Slow. */
#pragma once

#include "config/config.h"

enum { MOD_FORMAT_VERSION = 1 };

/* Writes the member's source, destination and depth to FOLDER/NAME.mod, by rename. */
bool saved_mods_write(const char *folder, const struct settings *settings, int member,
                      struct error *error);

/* Puts the folder's mods among a config's own. One that cannot be read or wired, or has the name of
 * one in the config, is left out with a warning. With a `former`, each name keeps its member index.
 */
void saved_mods_add(struct config *config, const struct settings *former, const char *folder);
void saved_mods_take_out(struct config *config);

/* Whether the member came from the state folder. */
bool saved_mods_include(const struct config *config, int member);
