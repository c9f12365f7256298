#include "analysis/tempo_network.h"

#include <assert.h>

#include "analysis/layer.h"

enum {
    FIRST_UNITS = 32,
    SECOND_UNITS = 16,
    UNITS = FIRST_UNITS + SECOND_UNITS + 1,
    WEIGHT_COUNT = FIRST_UNITS * TEMPO_INPUTS + SECOND_UNITS * FIRST_UNITS + SECOND_UNITS,
};

struct tempo_weights {
    float scales[UNITS], biases[UNITS];
    int8_t rows[WEIGHT_COUNT];
};

#include "analysis/tempo_weights.inc"

static_assert((int)TRAINED_WEIGHT_COUNT == WEIGHT_COUNT,
              "the weights are for another shape of network: run tools/train --only-tempo");
static_assert((int)TEMPO_INPUTS <= LAYER_INPUTS_MAX, "a layer can take a row");

VECTORISED void tempo_network_score(const struct tempo_input *input, float scores[PERIOD_COUNT])
{
    for (int i = 0; i < PERIOD_COUNT; i++) {
        struct tempo_row row;
        tempo_input_row(input, PERIOD_MIN + i, &row);
        float inputs[TEMPO_INPUTS], first[FIRST_UNITS], second[SECOND_UNITS];
        memcpy(inputs, &row, sizeof inputs);
        struct layer_cursor cursor = {TRAINED.rows, TRAINED.scales, TRAINED.biases};
        layer_rectified(&cursor, inputs, TEMPO_INPUTS, first, FIRST_UNITS);
        layer_rectified(&cursor, first, FIRST_UNITS, second, SECOND_UNITS);
        layer_weigh(&cursor, second, SECOND_UNITS, &scores[i], 1);
    }
}
