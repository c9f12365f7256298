/* What a clock source did that could not be foreseen, since the clock last looked. */
#pragma once

#include <stdint.h>

#include "base/numbers.h"

/* Zeroed, there is none. */
struct discontinuity {
    /* From the smallest to the largest. */
    enum discontinuity_kind {
        DISCONTINUITY_NONE,
        DISCONTINUITY_SLIP, /* a new tempo or meter, or under half a beat lost to an xrun */
        DISCONTINUITY_JUMP, /* a start, a stop, a locate or a loop */
    } kind;
    int64_t frame;      /* what was foreseen from here on may be wrong */
    int64_t owed_frame; /* beats from here on are due, though they may have passed */
};

/* Adds one at that frame, which makes the beats of the `owed_frames` before it due. */
static inline void discontinuity_note(struct discontinuity *discontinuity,
                                      enum discontinuity_kind kind, int64_t frame,
                                      double owed_frames)
{
    if (discontinuity->kind == DISCONTINUITY_NONE)
        discontinuity->frame = frame;
    if (kind < discontinuity->kind)
        return;
    discontinuity->kind = kind;
    discontinuity->owed_frame = frame - (int64_t)ceil(owed_frames);
}
