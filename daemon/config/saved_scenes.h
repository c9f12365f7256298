/* Puts the state folder's scenes among a config's own. Slow. */
#pragma once

#include "config/config.h"

/* A saved scene covers the values of the config's scene of that name. One that cannot be read, or
 * finds no room, is left out with a warning. With
 * a `former`, each name keeps its member index. */
void saved_scenes_add(struct config *config, const struct settings *former, const char *folder);

/* For a config that is a bitwise copy: leaves it with values of its own for the scenes that its
 * files gave, and with no saved ones. False when memory is short; it can be freed even so. */
bool saved_scenes_take_out(struct config *copy);
