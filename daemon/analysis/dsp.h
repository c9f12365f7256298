/* Small tools that the stages of listening share. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/capacity.h"
#include "base/cpu.h"
#include "base/numbers.h"

/* The spectrum is taken once a slice, and the tracker counts time in slices. */
enum { HOPS_PER_SLICE = 2, SLICES_PER_SECOND = HOPS_PER_SECOND / HOPS_PER_SLICE };

/* Sums are split this many ways, so that the compiler may vectorise them without reordering. */
enum { LANES = 8 };

/* How much of a new value a running mean takes in, given its memory. It takes more while young,
 * so that it is a true mean from the first value on. */
static inline float mean_share(float memory_s, int64_t age_slices)
{
    return 1 / MIN(memory_s * SLICES_PER_SECOND, (float)age_slices + 1);
}

ALWAYS_INLINE float lanes_total(const float lanes[LANES])
{
    return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
           ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
}

ALWAYS_INLINE float sum_of(const float *values, int count)
{
    float lanes[LANES] = {0}, rest = 0;
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += values[i + lane];
    for (; i < count; i++)
        rest += values[i];
    return lanes_total(lanes) + rest;
}

ALWAYS_INLINE float dot_of(const float *a, const float *b, int count)
{
    float lanes[LANES] = {0}, rest = 0;
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        rest += a[i] * b[i];
    return lanes_total(lanes) + rest;
}

ALWAYS_INLINE float highest_of(const float *values, int count)
{
    float highest = values[0];
    for (int i = 1; i < count; i++)
        highest = MAX(highest, values[i]);
    return highest;
}

/* 1 less the cosine between two rows of numbers that are not negative. */
static inline float unlikeness(const float *a, const float *b, int count)
{
    float lengths = sqrtf(dot_of(a, a, count) * dot_of(b, b, count));
    return MAX(1 - dot_of(a, b, count) / (lengths + 1e-9f), 0);
}

/* Unlike libm's, these two vectorise. The logarithm of a positive number, to within 1e-5. */
ALWAYS_INLINE float quick_log(float x)
{
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    int32_t exponent = (bits >> 23) - 127;
    bits = (bits & 0x7fffff) | 127 << 23;
    float mantissa;
    memcpy(&mantissa, &bits, sizeof bits);
    /* ln m = 2 artanh((m - 1) / (m + 1)), by its series. */
    float z = (mantissa - 1) / (mantissa + 1), zz = z * z;
    return exponent * (float)M_LN2 + z * (2 + zz * (2 / 3.0f + zz * (0.4f + zz * 0.31f)));
}

/* A mean square in dB. */
ALWAYS_INLINE float quick_db(float power)
{
    return (float)(10 / M_LN10) * quick_log(power);
}

/* e to the x, for x within +-60, to within 0.1 %. */
ALWAYS_INLINE float quick_exp(float x)
{
    float biased = x * (float)M_LOG2E + 127.5f;
    int32_t bits = (int32_t)biased;
    float r = (biased - bits - 0.5f) * (float)M_LN2, power;
    bits <<= 23;
    memcpy(&power, &bits, sizeof bits);
    return power * (1 + r * (1 + r * (0.5f + r / 6)));
}

/* The last values of a signal, readable as one array from the newest back. */
enum { TRAIL_LENGTH = 512 };

struct trail {
    int newest;
    float values[2 * TRAIL_LENGTH];
};

static inline void trail_add(struct trail *trail, float value)
{
    trail->newest = (trail->newest + TRAIL_LENGTH - 1) % TRAIL_LENGTH;
    trail->values[trail->newest] = trail->values[trail->newest + TRAIL_LENGTH] = value;
}

/* Indexed by age. */
static inline const float *trail_past(const struct trail *trail)
{
    return trail->values + trail->newest;
}
