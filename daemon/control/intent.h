/* What settings say that a show is for, so that it is not warned of what it does on purpose. */
#pragma once

#include "schema/settings.h"

/* Whether ports are named for the input, or the land, the spheres or a sound follow it. */
bool intent_needs_music(const struct settings *settings);

/* Whether birds or clips sound without being told to. */
bool intent_makes_sound(const struct settings *settings);

/* Whether there is any pool. */
bool intent_has_pools(const struct settings *settings);
