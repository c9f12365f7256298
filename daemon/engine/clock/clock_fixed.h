/* The fixed clock: an even grid, and the taps that set it. */
#pragma once

#include "analysis/grid.h"

enum { TAPS_MAX = 12 };

struct taps {
    int count;
    int64_t frames[TAPS_MAX];
};

/* Changes the tempo from `frame` on, with no jump in the phase. */
void fixed_set_tempo(struct grid *grid, int64_t frame, double beat_frames);

/* Adds a tap to the series, or starts a new one, and moves the grid's beat onto it. Returns the
 * length of its beat in frames, or 0 while there is none. */
double fixed_tap(struct grid *grid, struct taps *taps, int64_t frame, int rate_hz);
