#include "jack/output_meter.h"

#include <assert.h>

/* -90 dBFS, as a mean square. */
#define SILENT_POWER 1e-9f

/* Separate sums let the compiler add several samples at once. */
enum { LANES = 8 };

static float sum_of_squares(const float *samples, int frames)
{
    float lanes[LANES] = {0}, sum = 0;
    int frame = 0;
    for (; frame + LANES <= frames; frame += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += samples[frame + lane] * samples[frame + lane];
    for (; frame < frames; frame++)
        sum += samples[frame] * samples[frame];
    for (int lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

static float mean_square(const struct output_meter *meter, int channel)
{
    float squares = 0;
    int frames = 0;
    for (int i = 0; i < OUTPUT_METER_SECONDS; i++) {
        squares += meter->seconds[i].squares[channel];
        frames += meter->seconds[i].frames;
    }
    return squares / (float)frames;
}

void output_meter_add(struct output_meter *meter, const struct metered_period *period,
                      struct live_stats *live_stats)
{
    assert(period->frames > 0 && period->channels <= OUTPUTS_MAX);
    if (meter->seconds[meter->newest].frames >= period->rate_hz) {
        meter->newest = (meter->newest + 1) % OUTPUT_METER_SECONDS;
        meter->seconds[meter->newest] = (struct metered_second){0};
    }
    struct metered_second *second = &meter->seconds[meter->newest];
    second->frames += period->frames;
    for (int channel = 0; channel < period->channels; channel++) {
        const float squares = sum_of_squares(period->outputs[channel], period->frames);
        second->squares[channel] += squares;
        atomic_store_explicit(&live_stats->output_powers[channel], mean_square(meter, channel),
                              memory_order_relaxed);
        if (squares > SILENT_POWER * (float)period->frames)
            atomic_store_explicit(&live_stats->sounded_ns, period->steady_ns, memory_order_relaxed);
    }
}
