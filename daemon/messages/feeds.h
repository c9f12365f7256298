/* What the mixer has played, on its way back to the engine for /audio/source = room. Each output,
 * main or of a bus, is a feed; past FEEDS_MAX they start again, and are added to the first. */
#pragma once

#include <string.h>

#include "base/capacity.h"
#include "base/numbers.h"

/* One hop. */
struct feeds {
    int count;
    float samples[FEEDS_MAX][HOP_FRAMES_MAX];
};

static inline int feeds_count(int output_count)
{
    return MIN(output_count, (int)FEEDS_MAX);
}

static inline void feeds_fold(float *restrict samples, int feed, float *const *outputs,
                              int output_count, int frames)
{
    memcpy(samples, outputs[feed], (size_t)frames * sizeof(float));
    for (int output = feed + FEEDS_MAX; output < output_count; output += FEEDS_MAX)
        for (int i = 0; i < frames; i++)
            samples[i] += outputs[output][i];
}
