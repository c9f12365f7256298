/* The local time and date, as the engine is told it. Main thread. */
#pragma once

#include <time.h>

#include "schema/calendar.h"
#include "schema/command.h"

static inline struct command wall_clock_command(void)
{
    struct timespec now;
    struct tm local;
    clock_gettime(CLOCK_REALTIME, &now);
    localtime_r(&now.tv_sec, &local);
    const double seconds = local.tm_sec + (double)now.tv_nsec * 1e-9;
    const double hour = local.tm_hour + local.tm_min / 60.0 + seconds / 3600;
    const int date = calendar_date(1900 + local.tm_year, 1 + local.tm_mon, local.tm_mday);
    return (struct command){.id = COMMAND_WALL_CLOCK,
                            .numbers = {hour, date, (double)local.tm_gmtoff / 3600}};
}
