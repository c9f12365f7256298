/* The grade: brightness, saturation and hue, put on every colour as it leaves the palette. */
#pragma once

#include "engine/colour/oklab.h"
#include "schema/settings.h"

struct grade {
    float brightness, saturation, hue_shift_degrees, fog_brightness;
    float hue_cosine, hue_sine;
};

/* Takes up the settings, the key's turn of the hues and the weather's gloom, 0..1, and returns
 * whether they differ. A zeroed grade may be given. */
bool grade_follow(struct grade *grade, const struct settings *settings, float key_turn_degrees,
                  float gloom);

/* At the default settings, these change nothing at all. */
struct oklab grade_colour(const struct grade *grade, struct oklab colour);
struct oklab grade_fog(const struct grade *grade, struct oklab colour);
