/* The kernels that the compiler vectorises well by itself. Each set compiles its own copy. */
#pragma once

#include <string.h>

#include "base/numbers.h"
#include "mixer/kernels.h"

/* sin(share * pi / 2) within 2e-6, and exactly 0 and 1 at the ends. */
ALWAYS_INLINE float quarter_sine(float share)
{
    const float squared = share * share;
    const float bulge = 0.5707916f + squared * (-0.0751022f + squared * 0.0043331f);
    return share + share * (1 - squared) * bulge;
}

ALWAYS_INLINE void fade_loop(float *samples, struct slope share, int count)
{
    for (int i = 0; i < count; i++) {
        const float now = share.start + share.step * (float)i;
        samples[i] *= quarter_sine(CLAMP(now, 0.0f, 1.0f));
    }
}

ALWAYS_INLINE void scale_loop(float *samples, struct slope gain, int count)
{
    for (int i = 0; i < count; i++)
        samples[i] *= gain.start + gain.step * (float)i;
}

/* Magnitudes are ordered as their bits are, with infinity and NaN above the rest. */
ALWAYS_INLINE float peak_loop(const float *samples, int count)
{
    int32_t most = 0;
    for (int i = 0; i < count; i++) {
        int32_t bits;
        memcpy(&bits, &samples[i], sizeof bits);
        most = MAX(most, bits & INT32_MAX);
    }
    float peak;
    memcpy(&peak, &most, sizeof peak);
    return peak;
}
