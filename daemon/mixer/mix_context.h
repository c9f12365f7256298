/* What all voices share while a quantum is mixed. */
#pragma once

#include "mixer/interpolator.h"
#include "mixer/panner.h"
#include "mixer/slew.h"

struct mix_context {
    struct interpolator interpolator;
    const struct kernels *kernels;
    struct panner panner;
    struct lowpass air; /* what distance leaves of a sound */

    int rate_hz;
    int quantum; /* frames: a multiple of KERNEL_BLOCK, up to QUANTUM_MAX */
    int slew_quanta;
    int short_fade_frames;
    int tail_frames; /* how long a voice's filters and delays outlast its source */

    int64_t frame; /* the first of the quantum */
    struct slew stems[STEM_COUNT];
    struct distance_law law;
    struct slew reverb_gain;
    struct slew
        reverb_fall_db; /* in a second; the lines' gains follow it more evenly than a time */
    struct slew reverb_opening; /* 0..1: fades in the sounds that it is switched on under */
};

static inline bool mix_context_has_reverb(const struct mix_context *context)
{
    return context->reverb_gain.from > 0 || context->reverb_gain.to > 0;
}
