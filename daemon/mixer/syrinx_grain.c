#include "mixer/syrinx_grain.h"

#include <string.h>

#include "base/numbers.h"

enum { FILTER_REACH = 32, FILTER_TAPS = 2 * FILTER_REACH + 1 };

/* In turns a frame: half the width of the filter's slope, and the highest frequency whose images
 * a cubic spline keeps well down. */
#define FILTER_SLOPE 0.045f
#define SPLINE_LIMIT 0.25f

/* What the filter has all but removed is not brought back up. */
#define LEAST_KEPT 0.05f

/* Fades from the grain's second half into its first, so that the end runs on into the start.
 * Returns the peak. */
static float close_seam(const struct grain *grain, float *closed)
{
    const int frames = grain->frames;
    float sum = 0, peak = 0;
    for (int i = 0; i < frames; i++) {
        closed[i] = lerp(grain->samples[frames + i], grain->samples[i],
                         smoothstep((float)i / (float)frames));
        sum += closed[i];
    }
    for (int i = 0; i < frames; i++) {
        closed[i] -= sum / (float)frames;
        peak = MAX(peak, fabsf(closed[i]));
    }
    return peak;
}

/* A sinc under a Blackman window. */
static float low_pass_tap(int offset, float cutoff)
{
    if (offset == 0)
        return 2 * cutoff;
    const float angle = PI_F * (float)offset, edge = cosf(angle / (FILTER_REACH + 1));
    return sinf(2 * cutoff * angle) / angle * (0.34f + edge * (0.5f + 0.16f * edge));
}

static void low_pass_round(const float *closed, int frames, float cutoff, float *restrict out)
{
    float unrolled[GRAIN_FRAMES_MAX + FILTER_TAPS];
    for (int i = 0, at = 0; i < frames + FILTER_TAPS; i++, at = at + 1 < frames ? at + 1 : 0)
        unrolled[i] = closed[at];

    const float *middle = unrolled + FILTER_REACH;
    for (int i = 0; i < frames; i++)
        out[i] = low_pass_tap(0, cutoff) * middle[i];
    for (int offset = 1; offset <= FILTER_REACH; offset++) {
        const float tap = low_pass_tap(offset, cutoff);
        for (int i = 0; i < frames; i++)
            out[i] += tap * (middle[i - offset] + middle[i + offset]);
    }
}

void grain_loop_init(struct grain_loop *loop, const struct grain *grain, float top_speed)
{
    float closed[GRAIN_FRAMES_MAX] = {0};
    const int frames = loop->frames = grain->frames;
    float peak = MAX(LEAST_KEPT * close_seam(grain, closed), 1e-20f);
    low_pass_round(closed, frames, MIN(0.5f / top_speed, SPLINE_LIMIT) - FILTER_SLOPE,
                   loop->samples);
    for (int i = 0; i < frames; i++)
        peak = MAX(peak, fabsf(loop->samples[i]));
    for (int i = 0; i < frames; i++)
        loop->samples[i] /= peak;
    memcpy(loop->samples + frames, loop->samples, GRAIN_LOOP_GUARD_FRAMES * sizeof(float));
}
