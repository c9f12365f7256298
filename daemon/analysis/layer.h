/* A layer of a trained network. Each unit has 8-bit weights, a scale for them, and a bias. */
#pragma once

#include "analysis/dsp.h"
#include "analysis/layer_sums.h"

enum { LAYER_INPUTS_MAX = 192 };

/* Where the next layer's numbers begin. */
struct layer_cursor {
    const int8_t *weights;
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
    group_sums *const sum_group = fastest_group_sums();
    for (int first = 0; first < units; first += GROUP_UNITS) {
        const int in_group = MIN(units - first, GROUP_UNITS);
        int32_t totals[GROUP_UNITS];
        sum_group(steps, count, cursor->weights, in_group, totals);
        for (int i = 0; i < in_group; i++)
            sums[first + i] =
                (float)totals[i] / steps_per_unit * cursor->scales[i] + cursor->biases[i];
        cursor->weights += in_group * count;
        cursor->scales += in_group;
        cursor->biases += in_group;
    }
}

/* The same, with negative sums made zero. */
ALWAYS_INLINE void layer_rectified(struct layer_cursor *cursor, const float *inputs, int count,
                                   float *activities, int units)
{
    layer_weigh(cursor, inputs, count, activities, units);
    for (int unit = 0; unit < units; unit++)
        activities[unit] = MAX(activities[unit], 0);
}
