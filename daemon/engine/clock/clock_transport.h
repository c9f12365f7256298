/* The transport clock: turns a DAW's reports, one for each JACK period, into a grid. */
#pragma once

#include "analysis/grid.h"
#include "schema/transport.h"

/* What the reports did that could not be foreseen, from the least upsetting to the most. */
enum discontinuity {
    DISCONTINUITY_NONE,
    DISCONTINUITY_SLIP, /* a new tempo or meter, or a jump of under half a beat, as after an xrun */
    DISCONTINUITY_JUMP, /* a start, a stop, a locate or a loop */
};

/* Zeroed, it is stopped. */
struct follower {
    struct grid grid;
    bool has_report;
    struct transport
        last_move; /* the report in which the master's bar, beat or tick last changed */
    /* Since the clock last looked: it resets `discontinuity`. */
    enum discontinuity discontinuity;
    int64_t discontinuity_frame; /* what was foreseen from here on may be wrong */
    int64_t owed_frame;          /* beats from here on are due, though they may have passed */
};

/* Without a timebase master, or with one that stands still, beats are counted from the DAW's frame
 * 0, at `own_bpm`. A `meter` of 0 takes the master's, or else 4. */
void follower_report(struct follower *follower, const struct transport *report, int rate_hz,
                     double own_bpm, int meter);
