/* Reads a signal at another speed. Up to a major third faster it interpolates with a cubic, since
 * what folds back then stays at the top of the band. Beyond that it filters first. */
#pragma once

#include "mixer/kernels.h"

enum { SAMPLER_BANDS = 5, SAMPLER_TAPS_IN_ALL = 16 + 24 + 32 + 40 + 48 };

struct sampler {
    _Alignas(32) float rows[SAMPLER_TAPS_IN_ALL * SINC_PHASES];
    struct sinc bands[SAMPLER_BANDS]; /* each for a third of an octave of speeds */
    const struct kernels *kernels;
};

void sampler_init(struct sampler *sampler, const struct kernels *kernels);

/* Returns the `count` samples: in `scratch`, or in the signal itself if they need no work. It reads
 * less than CLIP_GUARD_FRAMES to either side of a position. */
const float *sampler_read(const struct sampler *sampler, const float *signal, struct stride stride,
                          float *scratch, int count);
