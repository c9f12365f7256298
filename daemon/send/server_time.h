/* The present, as the main thread knows it. The live loop or the render sets it, and all else reads
 * it. Main thread. */
#pragma once

#include <stdint.h>

struct server_time {
    int rate_hz;
    int64_t frame;   /* on the engine's time line */
    double steady_s; /* for limits and lapses; unlike `frame` it goes on while JACK is away */
    double played_s; /* how far the mixer has come */
};

/* The engine's time line, in seconds. */
static inline double server_time_s(const struct server_time *time)
{
    return (double)time->frame / time->rate_hz;
}
