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

ALWAYS_INLINE void allpass_loop(float *restrict delayed, float feedback, float *restrict samples,
                                int count)
{
    for (int i = 0; i < count; i++) {
        const float kept = samples[i] + feedback * delayed[i];
        samples[i] = delayed[i] - feedback * kept;
        delayed[i] = kept;
    }
}

ALWAYS_INLINE void smooth_loop(const float *restrict in, int apart, float share, struct slope gain,
                               float *restrict out, int count)
{
    const float *middle = in + apart, *last = middle + apart;
    const float kept = 1 - 2 * share;
    if (gain.step == 0) {
        for (int i = 0; i < count; i++)
            out[i] = (gain.start * kept) * middle[i] + (gain.start * share) * (in[i] + last[i]);
        return;
    }
    for (int i = 0; i < count; i++)
        out[i] = kept * middle[i] + share * (in[i] + last[i]);
    scale_loop(out, gain, count);
}

/* Mixes four rows that lie so far apart. */
ALWAYS_INLINE void hadamard_of_four(float (*rows)[QUANTUM_MAX], int apart, int count)
{
    for (int i = 0; i < count; i++) {
        const float a = rows[0][i], b = rows[apart][i];
        const float c = rows[2 * apart][i], d = rows[3 * apart][i];
        rows[0][i] = (a + b) + (c + d);
        rows[apart][i] = (a - b) + (c - d);
        rows[2 * apart][i] = (a + b) - (c + d);
        rows[3 * apart][i] = (a - b) - (c - d);
    }
}

ALWAYS_INLINE void hadamard_loop(float (*rows)[QUANTUM_MAX], int count)
{
    _Static_assert(HADAMARD_ROWS == 4 * 4, "two rounds of four mix every row with every other");
    for (int i = 0; i < 4; i++)
        hadamard_of_four(rows + 4 * i, 1, count);
    for (int i = 0; i < 4; i++)
        hadamard_of_four(rows + i, 4, count);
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
