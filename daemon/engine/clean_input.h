/* Makes input fit to be listened to. */
#pragma once

#include <string.h>

#include "base/numbers.h"
#include "base/sample.h"
#include "engine/hop.h"

#define INPUT_LIMIT 4.0f

/* What is not finite, or wildly large, is a fault upstream and not sound: it becomes silence, as
 * does a NULL. */
static inline void clean_input(float *restrict clean, const float *restrict raw, int frames)
{
    if (!raw) {
        memset(clean, 0, (size_t)frames * sizeof *clean);
        return;
    }
    for (int i = 0; i < frames; i++) {
        const float sample = sample_or_silence(raw[i]);
        clean[i] = CLAMP(sample, -INPUT_LIMIT, INPUT_LIMIT);
    }
}

struct clean_hop {
    const float *channels[2];
    float samples[2][HOP_FRAMES_MAX];
};

static inline void clean_named_input(struct clean_hop *clean, const struct hop *hop, int member)
{
    for (int channel = 0; channel < 2; channel++) {
        clean_input(clean->samples[channel], hop->raw_inputs[member][channel], hop->hop_frames);
        clean->channels[channel] = clean->samples[channel];
    }
}
