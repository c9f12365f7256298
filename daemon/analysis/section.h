/* Hears a new section: in bass, mid and treble, the last two bars are unlike the bars before them.
 * Finer bands would take every chord for a section. */
#pragma once

#include "analysis/bar_levels.h"

/* Zeroed, it is new. */
struct section {
    int music_looks; /* in a row, as far as it matters */
    int rest_looks;
    float last_db, usual_db; /* the difference at the last look, and what this music always has */
};

/* Once a look: the strength of a new section, or 0. */
float section_look(struct section *section, const struct bar_levels *levels, bool musical);

/* One has begun, however that is known. */
void section_begin(struct section *section, const struct bar_levels *levels);
