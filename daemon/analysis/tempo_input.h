/* What the tempo network is shown: how sixteen signals repeat at parts and multiples of a period.
 * How a sound repeats differs far less between recordings than the sound does. The weights were
 * learned on exactly this: after any change here, run tools/train --only tempo. */
#pragma once

#include "analysis/network.h"
#include "analysis/periods.h"

enum {
    TEMPO_SIGNALS = 16,
    TEMPO_MULTIPLES = 10,
    TEMPO_LAGS = 4 * PERIOD_MAX / SLICES_PER_FRAME + 2, /* in frames */
};

/* Of one period. Only floats, so that the network can read it as one row. */
struct tempo_row {
    float echoes[TEMPO_MULTIPLES][TEMPO_SIGNALS];
    float octaves, octaves_squared; /* from a usual period */
};

enum { TEMPO_INPUTS = sizeof(struct tempo_row) / sizeof(float) };

/* Zeroed, it is new. */
struct tempo_input {
    int64_t frames;
    int newest;
    float means[TEMPO_SIGNALS];
    float past[TEMPO_LAGS][TEMPO_SIGNALS]; /* a ring, in which older frames come after newer ones */
    float sums[TEMPO_LAGS][TEMPO_SIGNALS]; /* running autocorrelations */
};

/* `forget_hz` is added to the usual rate at which the past fades. */
void tempo_input_frame(struct tempo_input *input, const struct network_frame *frame,
                       const struct opinion *opinion, float forget_hz);

void tempo_input_keep_last_second(struct tempo_input *input);

void tempo_input_row(const struct tempo_input *input, int period, struct tempo_row *row);
