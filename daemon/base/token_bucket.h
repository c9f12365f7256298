/* A token bucket: so many a second, and so many at once. A zeroed one is full. */
#pragma once

#include <stdbool.h>

struct allowance {
    double spent, at_seconds;
};

static inline bool allowance_take(struct allowance *allowance, double now_seconds,
                                  double per_second, double at_once)
{
    allowance->spent -= (now_seconds - allowance->at_seconds) * per_second;
    allowance->at_seconds = now_seconds;
    if (allowance->spent < 0)
        allowance->spent = 0;
    if (allowance->spent + 1 > at_once)
        return false;
    allowance->spent++;
    return true;
}
