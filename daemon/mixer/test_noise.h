/* The speaker test's sound: a burst of pink noise, or of rumble for an LFE channel. */
#pragma once

#include "base/random.h"
#include "mixer/mix_context.h"

enum { PINK_OCTAVES = 8 };

struct test_noise {
    int channel;
    bool rumble;
    int64_t start_frame, end_frame;
    struct random random;
    float shares[PINK_OCTAVES], gains[PINK_OCTAVES], states[PINK_OCTAVES];
    float rumble_share, rumble_states[2];
};

void test_noise_start(struct test_noise *noise, const struct mix_context *context,
                      const struct cue *cue, enum speaker_role role);

/* Adds the quantum, if the burst reaches into it, to the bus of the output channels. */
void test_noise_mix(struct test_noise *noise, const struct mix_context *context, struct bus *bus);
