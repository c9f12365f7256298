/* Hears a build: bar after bar, the treble climbs without the bass, or the bass is filtered away. A
 * part that comes in makes one step and no slope, and a fade moves both, so neither is a build. */
#pragma once

#include "analysis/bar_levels.h"

/* Zeroed, it is new. */
struct build {
    float tension;  /* 0..1 */
    int looks;      /* of music since the last drop, as far as it matters */
    int flat_looks; /* since the slope was last seen */
};

/* Once a look. `musical` is false for hiss, hum or a steady tone. */
void build_look(struct build *build, const struct bar_levels *levels, bool musical);
