/* The user's range of tempos. The tracker is kept inside it where its own span allows, and what
 * it finds is doubled or halved into it where not. Periods are in slices. */
#pragma once

#include "analysis/tempo.h"

/* Zeroed, it is waiting to be set. */
struct tempo_range {
    float shortest, longest;           /* as asked */
    float wide_shortest, wide_longest; /* at least an octave, so that every tempo has a place */
    int octaves;                       /* the fold in force */
    float folded_period;               /* and the period that it was chosen for */
    float penalties[PERIOD_COUNT];     /* to add to the salience */
};

/* Cheap when nothing has changed. */
void tempo_range_set(struct tempo_range *range, float shortest, float longest);

/* How many times to double the tempo of that period, or, below 0, to halve it. */
int tempo_range_fold(struct tempo_range *range, float period);
