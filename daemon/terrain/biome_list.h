/* A list of biomes as a config writes it: "meadow, forest". */
#pragma once

#include "base/error.h"
#include "schema/settings.h"

/* Fails on the first name that is not a biome of these settings. */
bool biome_list_check(const char *list, const struct settings *settings, struct error *error);

bool biome_list_has(const char *list, const char *biome);
