/* Makes a grain into a seamless loop that can be played faster without aliasing. */
#pragma once

#include "base/realtime.h"
#include "messages/syllable.h"

/* The loop's first samples come again after its last, so that an interpolator need not wrap. */
enum { GRAIN_LOOP_GUARD_FRAMES = 4 };

struct grain_loop {
    int frames;                                                /* 0 for none */
    float samples[GRAIN_FRAMES_MAX + GRAIN_LOOP_GUARD_FRAMES]; /* within +-1, with no offset */
};

/* `top_speed`, up to GRAIN_SPEED_MAX, is the most loop frames that one output frame will cover. */
void grain_loop_init(struct grain_loop *loop, const struct grain *grain, float top_speed) REALTIME;
