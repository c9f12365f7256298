/* Reads a signal at another speed. Within a major third of its own it interpolates with a cubic.
 * Beyond that a windowed sinc takes over: faster, treble would fold back into hearing, and slower,
 * its images would sink there. */
#pragma once

#include "mixer/kernels.h"

enum { INTERPOLATOR_BANDS = 6, INTERPOLATOR_TAPS_IN_ALL = 8 + 16 + 24 + 32 + 40 + 48 };

struct interpolator {
    _Alignas(64) float rows[INTERPOLATOR_TAPS_IN_ALL * SINC_PHASES];
    float curves[INTERPOLATOR_TAPS_IN_ALL / 2][SINC_TERMS];
    struct sinc
        bands[INTERPOLATOR_BANDS]; /* one for slower, then one for each third of an octave */
    const struct kernels *kernels;
};

void interpolator_init(struct interpolator *interpolator, const struct kernels *kernels);

/* Returns the `count` samples: in `scratch`, or in the signal itself if they need no work. It reads
 * less than CLIP_GUARD_FRAMES to either side of a position. */
const float *interpolator_read(const struct interpolator *interpolator, const float *signal,
                               struct stride stride, float *scratch, int count);
