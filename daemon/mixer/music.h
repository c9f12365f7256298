/* Adds the live input and the backing to the finished mix. They are not known ahead, so the sum has
 * a limiter of its own, which acts on the very sample that would pass full scale. */
#pragma once

#include "mixer/stage.h"

struct music {
    float envelope; /* the sum's recent peak, where that is over 1; else 1 */
    float decay;    /* of the envelope, for each frame */
    int hold_frames, frames_to_hold;
    int channels;
};

/* One stereo signal, with its gain over the quantum. */
struct music_feed {
    const float *const *samples; /* may be NULL */
    struct slope gain;
};

/* A stretch that lies within one quantum. */
struct music_span {
    int first;  /* in the feeds and the outputs */
    int offset; /* in the quantum */
    int count;
};

void music_init(struct music *music, int channels, int rate_hz);

void music_add(struct music *music, const struct panner *panner, const struct music_feed feeds[2],
               struct music_span span, float *const *outputs);
