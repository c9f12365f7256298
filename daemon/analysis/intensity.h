/* Places the fullness of the last bar among those of the last two minutes. Mastered music is always
 * at its ceiling, so loudness alone says nothing; and the playing level cancels out. */
#pragma once

#include "analysis/bar_levels.h"

/* Zeroed, it is new. */
struct intensity {
    int count;
    struct trail fullness_db;
    float sorted_db[TRAIL_LENGTH]; /* the same values, lowest first */
};

void intensity_remember(struct intensity *intensity, float fullness_db);

/* From 0 to 1, for the latest looks. There must have been one. */
float intensity_now(const struct intensity *intensity);
