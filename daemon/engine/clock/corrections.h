/* The user's corrections to a clock source. For the tracker they last until the song changes. */
#pragma once

#include "analysis/grid.h"

/* Zeroed, there are none. */
struct corrections {
    int octaves;           /* doubled so many times; halved below 0 */
    bool doubled;          /* the fixed clock was, and its grid has counted since */
    bool marked;           /* a downbeat was marked, so the tracker's bars are overruled */
    bool mark_next;        /* and it is the next beat to be decided */
    bool marked_by_drop;   /* so the mark ends with the track */
    int64_t bars;          /* added to a DAW's bar */
    int beats;             /* and to its beat */
    double beat_frames;    /* the tracker's, in frames, when last it fitted these corrections */
    int64_t strange_beats; /* in a row since then */
};

/* Corrections to the tracker hold while it keeps its tempo. If it only changes its own mind about
 * the multiple, the tempo that the user chose stays. */
void corrections_review(struct corrections *corrections, const struct grid *tracked);
