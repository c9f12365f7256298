/* The shape of the network's layers, and their weights, which tools/train makes. */
#pragma once

#include <assert.h>

#include "analysis/layer_sums.h"
#include "analysis/network.h"

enum { GATE_IN, GATE_FORGET, GATE_NEW, GATE_OUT, GATES };
enum { PHASES = 12 }; /* steps from one beat to the next */
enum {
    OUTPUT_BEAT,
    OUTPUT_FORMER_BEAT,
    OUTPUT_DRUMS,
    OUTPUT_MUSIC = OUTPUT_DRUMS + DRUM_COUNT, /* only teaches a member: see music_weights.h */
    OUTPUT_PLACES,
    OUTPUT_PHASES = OUTPUT_PLACES + BAR_PLACES,
    OUTPUTS = OUTPUT_PHASES + PHASES,
};
enum {
    GATE_UNITS = NETWORK_MEMORIES * GATES * NETWORK_WIDTH,
    UNITS = NETWORK_WIDTH + GATE_UNITS + OUTPUTS,
    ACTIVITIES = (1 + NETWORK_MEMORIES) * NETWORK_WIDTH, /* the last layer reads all the others */
    WEIGHT_COUNT =
        NETWORK_WIDTH * NETWORK_INPUTS + GATE_UNITS * 2 * NETWORK_WIDTH + OUTPUTS * ACTIVITIES,
};

/* Of one member of the ensemble. */
struct weights {
    _Alignas(GROUP_UNITS) int8_t groups[WEIGHT_COUNT + SPARE_WEIGHTS];
    float input_means[NETWORK_INPUTS], input_deviations[NETWORK_INPUTS];
    float scales[UNITS], biases[UNITS];
};

#include "analysis/network_weights.inc"

static_assert((int)TRAINED_WEIGHT_COUNT == WEIGHT_COUNT,
              "the weights are for another shape of network: run tools/train");
