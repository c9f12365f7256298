/* Steers the grid that our followers get after the clock's own, which may move at any time. */
#pragma once

#include "analysis/grid.h"
#include "engine/clock/clock_sources.h"
#include "messages/steady_grid.h"

/* Zeroed, it is stopped. */
struct steady {
    struct steady_grid grid;
    double beat_frames;  /* the source's, smoothed: the tempo before any steering */
    double error_beats;  /* how far the source is ahead, smoothed */
    double astray_beats; /* for how long it has been too far off to steer for */
    int64_t track_frame; /* until here a new track is settling */
};

/* `next` is the clock's grid, seen from its next beat and with that beat's number. `has_jumped`
 * says that the source has started or moved in this hop. */
void steady_step(struct steady *steady, const struct hop *hop, const struct clock_source *source,
                 const struct grid *next, bool has_jumped);
