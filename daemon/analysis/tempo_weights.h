/* The shape of the tempo network's layers, and their weights, which tools/train makes. */
#pragma once

#include <assert.h>

#include "analysis/layer_sums.h"
#include "analysis/tempo_input.h"

enum {
    TEMPO_FIRST_UNITS = 32,
    TEMPO_SECOND_UNITS = 16,
    UNITS = TEMPO_FIRST_UNITS + TEMPO_SECOND_UNITS + 1,
    WEIGHT_COUNT = TEMPO_FIRST_UNITS * TEMPO_INPUTS + TEMPO_SECOND_UNITS * TEMPO_FIRST_UNITS +
                   TEMPO_SECOND_UNITS,
};

struct tempo_weights {
    _Alignas(GROUP_UNITS) int8_t groups[WEIGHT_COUNT + SPARE_WEIGHTS];
    float scales[UNITS], biases[UNITS];
};

#include "analysis/tempo_weights.inc"

static_assert((int)TRAINED_WEIGHT_COUNT == WEIGHT_COUNT,
              "the weights are for another shape of network: run tools/train --only tempo");
