/* Small arithmetic that every folder needs. */
#pragma once

#include <math.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
/* Some libraries' headers have these two as well. */
#undef MIN
#undef MAX
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

#define PI_F 3.14159265358979f
#define RADIANS_PER_DEGREE (PI_F / 180)

static inline float lerp(float from, float to, float share)
{
    return from + (to - from) * share;
}

/* 0 up to `share` 0, 1 from `share` 1, and an S-curve between. */
static inline float smoothstep(float share)
{
    share = CLAMP(share, 0.0f, 1.0f);
    return share * share * (3 - 2 * share);
}

static inline float db_to_gain(float db)
{
    return expf(db * (float)(M_LN10 / 20));
}

static inline float gain_to_db(float gain)
{
    return 20 * log10f(MAX(gain, 1e-10f));
}
