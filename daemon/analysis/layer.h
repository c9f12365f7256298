/* A layer of a trained network. Each unit has a row of 8-bit weights, a scale for it, and a bias.
 */
#pragma once

#include "analysis/dsp.h"

enum { LAYER_INPUTS_MAX = 192, LAYER_UNITS_MAX = 64 };

/* Where the next layer's numbers begin. */
struct layer_cursor {
    const int8_t *row;
    const float *scales, *biases;
};

/* The inputs are rounded to whole steps, so that the sums are of small integers: those are quick,
 * and exact on any processor. */
ALWAYS_INLINE void layer_weigh(struct layer_cursor *cursor, const float *inputs, int count,
                               float *sums, int units)
{
    const float steps_per_unit = 512;
    int16_t steps[LAYER_INPUTS_MAX];
    for (int i = 0; i < count; i++) {
        const float exact = CLAMP(inputs[i] * steps_per_unit, -INT16_MAX, INT16_MAX);
        steps[i] = (int16_t)(exact + copysignf(0.5f, exact));
    }
    int32_t totals[LAYER_UNITS_MAX];
    for (int unit = 0; unit < units; unit++, cursor->row += count) {
        int32_t sum = 0;
#pragma GCC unroll 8
        for (int i = 0; i < count; i++)
            sum += steps[i] * cursor->row[i];
        totals[unit] = sum;
    }
    for (int unit = 0; unit < units; unit++)
        sums[unit] =
            (float)totals[unit] / steps_per_unit * cursor->scales[unit] + cursor->biases[unit];
    cursor->scales += units;
    cursor->biases += units;
}

/* The same, with negative sums made zero. */
ALWAYS_INLINE void layer_rectified(struct layer_cursor *cursor, const float *inputs, int count,
                                   float *activities, int units)
{
    layer_weigh(cursor, inputs, count, activities, units);
    for (int unit = 0; unit < units; unit++)
        activities[unit] = MAX(activities[unit], 0);
}
