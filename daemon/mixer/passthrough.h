/* Adds the live input and the backing to the finished mix. They are not known ahead, so the sum has
 * a limiter of its own, which acts on the very sample that would pass full scale. */
#pragma once

#include "base/polarity.h"
#include "mixer/alignment.h"

struct passthrough {
    float envelope; /* the sum's recent peak, where that is over 1; else 1 */
    float decay;    /* of the envelope, for each frame */
    int hold_frames, frames_to_hold;
    int channels, rate_hz;
    struct polarity polarity;
};

/* One stereo signal, with its gain over the quantum. */
struct passthrough_feed {
    const float *const *samples; /* may be NULL */
    struct slope gain;
};

/* A stretch that lies within one quantum. */
struct passthrough_span {
    int first;  /* in the feeds and the outputs */
    int offset; /* in the quantum */
    int count;
};

void passthrough_init(struct passthrough *passthrough, int channels, int rate_hz);

void passthrough_add(struct passthrough *passthrough, const struct mix_context *context,
                     const struct passthrough_feed feeds[2], struct alignment *alignment,
                     struct passthrough_span span, float *const *outputs);
