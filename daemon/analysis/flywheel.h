/* Stage 6 of the tracker: keeps time through a breakdown, a silence or an idle input, where the
 * filter has nothing to go by and would wander. */
#pragma once

#include "analysis/grid_fit.h"

/* What was heard up to one beat. */
struct passing {
    struct even_beats beat;
    bool exact;      /* the grid fit fits */
    bool struck;     /* there was an attack on the beat itself */
    bool sure;       /* the confidence is high */
    bool idle;       /* the input is silent, or is not music */
    bool other_beat; /* there is a clear pulse, and it is not this one */
    bool clear_beat;
    float strength, thump; /* the highest since the last beat; see struct novelty */
};

/* Zeroed, it is new. */
struct flywheel {
    bool holding;
    struct even_beats even; /* from the last beat that was heard well */
    bool exact, sure;
    float usual_strength, usual_thump;
    int faint_beats, strong_beats; /* in a row */
    int held_beats;
};

void flywheel_beat(struct flywheel *flywheel, const struct passing *passing);
