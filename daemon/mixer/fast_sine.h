/* A sine without branches or tables, for loops that must vectorise. */
#pragma once

#include <math.h>
#include <stdint.h>

#include "base/cpu.h"

ALWAYS_INLINE float unit_clamp(float value)
{
    value = value > 0 ? value : 0;
    return value < 1 ? value : 1;
}

/* Of a number that is not negative. */
ALWAYS_INLINE float fraction(float value)
{
    return value - (float)(int32_t)value;
}

/* cos(2 pi turns) for turns >= 0, within 2e-6: an odd polynomial of a triangle wave. */
ALWAYS_INLINE float cosine(float turns)
{
    const float x = fabsf(fraction(turns) - 0.5f) - 0.25f, square = x * x;
    return x * (6.283164f + square * (-41.33714f + square * (81.34077f - square * 70.99343f)));
}

/* For turns >= -1. */
ALWAYS_INLINE float sine(float turns)
{
    return cosine(turns + 1.75f);
}
