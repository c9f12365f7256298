/* What all voices share while a quantum is mixed. */
#pragma once

#include "mixer/glide.h"
#include "mixer/panner.h"
#include "mixer/sampler.h"

struct stage {
    struct sampler sampler;
    const struct kernels *kernels;
    struct panner panner;
    struct lowpass air; /* what distance leaves of a sound */

    int rate_hz;
    int quantum; /* frames: a multiple of KERNEL_BLOCK, up to QUANTUM_MAX */
    int glide_quanta;
    int short_fade_frames;
    int tail_frames; /* how long a voice's filters and delays outlast its source */

    int64_t frame; /* the first of the quantum */
    struct glide stems[STEM_COUNT];
    struct distance_law law;
};
