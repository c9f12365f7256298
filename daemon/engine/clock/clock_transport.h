/* The transport clock: turns a DAW's reports, one for each JACK period, into a grid. */
#pragma once

#include "analysis/grid.h"
#include "engine/clock/discontinuity.h"
#include "engine/clock/master_units.h"

/* Zeroed, it is stopped. */
struct follower {
    struct grid grid;
    struct master_units units;
    bool has_report;
    bool lacks_master; /* it rolls, and nobody says at what tempo */
    int beat_type;     /* the note that is a beat; 0 without a master */
    /* The report in which the master's bar, beat or tick last changed. */
    struct transport last_move;
};

/* Without a timebase master, or with one that stands still, beats are counted from the DAW's frame
 * 0, at `own_bpm`. A `meter` of 0 takes the master's, or else 4. */
void follower_report(struct follower *follower, const struct transport *report, int rate_hz,
                     double own_bpm, int meter, struct discontinuity *discontinuity);
