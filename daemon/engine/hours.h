/* Arithmetic on the face of a 24-hour clock. */
#pragma once

#include <math.h>

static inline double hour_within_a_day(double hour)
{
    return hour - 24 * floor(hour / 24);
}

/* From one hour to another by the shorter way round: -12 to 12. */
static inline double hours_between(double from, double to)
{
    return remainder(to - from, 24);
}
