/* Bass management: takes the bass from the speakers and gives it to the LFE channels. The filters
 * are Linkwitz and Riley's of the fourth order, whose two bands are in phase and add up flat. */
#pragma once

#include "mixer/mix_context.h"

struct crossover {
    uint64_t speaker_channels, lfe_channels;
    float corner_hz, warped_corner;
    struct slew share; /* 0..1: how far it is switched on */
    struct crossover_filter {
        struct crossover_stage {
            float band, low;
        } stages[2];
    } highpasses[CHANNELS_MAX], lowpass;
};

void crossover_init(struct crossover *crossover, const struct layout *layout);

/* Begins a quantum, on the way to that corner. 0 Hz is off. */
void crossover_begin(struct crossover *crossover, const struct mix_context *context,
                     float corner_hz, bool at_once);

/* Filters the next stretch of the quantum in place. Returns the LFE channels that it fed. */
uint64_t crossover_run(struct crossover *crossover, const struct mix_context *context,
                       struct bus *bus, int offset, int count);
