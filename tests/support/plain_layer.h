/* A network's layer in plain doubles, as the reference for analysis/layer.h. */
#pragma once

#include "analysis/layer.h"

static inline int plain_weight(const int8_t *weights, int count, int units, int unit, int input)
{
    const int first = unit - unit % GROUP_UNITS, in_group = MIN(units - first, GROUP_UNITS);
    return weights[first * count + (input / 2 * in_group + unit - first) * 2 + input % 2];
}

static inline void plain_layer(struct layer_cursor *cursor, const double *inputs, int count,
                               double *sums, int units)
{
    for (int unit = 0; unit < units; unit++) {
        double sum = 0;
        for (int i = 0; i < count; i++)
            sum += inputs[i] * plain_weight(cursor->weights, count, units, unit, i);
        sums[unit] = sum * *cursor->scales++ + *cursor->biases++;
    }
    cursor->weights += units * count;
}

static inline void plain_rectified(struct layer_cursor *cursor, const double *inputs, int count,
                                   double *activities, int units)
{
    plain_layer(cursor, inputs, count, activities, units);
    for (int unit = 0; unit < units; unit++)
        activities[unit] = fmax(activities[unit], 0);
}
