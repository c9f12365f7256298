/* What showing a scene does to the parameters. */
#pragma once

#include "engine/automation.h"

enum { NO_SCENE = -1 };

/* The member that /scene/first names, or NO_SCENE. */
int scene_first(const struct settings *settings);

/* Glides to the scene's values. If it resets, all else in the look goes back to the config's
 * values, and so does whatever the `former` scene named. That may be NO_SCENE. */
void scene_values_glide(struct automation *automation, const struct hop *hop, int member,
                        int former, double seconds);
