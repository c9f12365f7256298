/* The even beats that the clock goes by, whichever its source. */
#pragma once

#include "engine/clock/clock_state.h"

/* The source's grid, with the user's corrections. */
struct grid clock_grid(const struct clock *clock, const struct hop *hop);

/* That grid, seen from the next beat to be played. */
struct grid clock_next_beat(const struct clock *clock, const struct hop *hop,
                            const struct grid *grid);

/* Shifts the count of a source that knows its bars, so that the beat of that number becomes 0. */
void clock_count_from(struct clock *clock, int64_t number, int meter);
