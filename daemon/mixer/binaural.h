/* Takes the channels of each ear through their head-related filters. Voices share the filters, so
 * the cost does not grow with their number, and a channel that is silent costs nothing. */
#pragma once

#include "mixer/mix_context.h"

struct binaural {
    _Alignas(64) float channels[BUS_CHANNELS_MAX][QUANTUM_MAX];
    struct bus bus; /* the voices add to this */
    struct hrtf hrtf;
    uint64_t ringing; /* the channels whose filters still hold sound */
    int frames_to_ring[BUS_CHANNELS_MAX];
    float recent[BUS_CHANNELS_MAX][HRTF_TAPS_MAX + QUANTUM_MAX];
};

/* It starts out as zeros. */
void binaural_init(struct binaural *binaural, const struct hrtf *hrtf);

/* Adds the quantum to the two channels of `ears`, and empties its own bus. */
void binaural_render(struct binaural *binaural, const struct mix_context *context,
                     struct bus *ears);
