/* Measures what leaves the outputs, for /status. The JACK thread. */
#pragma once

#include "messages/live_stats.h"

/* A level covers the second under way and the whole ones before it. */
enum { OUTPUT_METER_SECONDS = 4 };

/* Starts zeroed. */
struct output_meter {
    int newest;
    struct metered_second {
        int frames;
        float squares[OUTPUTS_MAX]; /* the sum, for each channel */
    } seconds[OUTPUT_METER_SECONDS];
};

struct metered_period {
    float *const *outputs;
    int channels, frames, rate_hz;
    int64_t steady_ns;
};

void output_meter_add(struct output_meter *meter, const struct metered_period *period,
                      struct live_stats *live_stats);
