#include "analysis/tempo_network.h"

#include "analysis/layer.h"
#include "analysis/tempo_weights.h"

static_assert((int)TEMPO_INPUTS <= LAYER_INPUTS_MAX, "a layer can take a row");

VECTORISED void tempo_network_score(const struct tempo_input *input, float scores[PERIOD_COUNT])
{
    for (int i = 0; i < PERIOD_COUNT; i++) {
        struct tempo_row row;
        tempo_input_row(input, PERIOD_MIN + i, &row);
        float inputs[TEMPO_INPUTS], first[TEMPO_FIRST_UNITS], second[TEMPO_SECOND_UNITS];
        memcpy(inputs, &row, sizeof inputs);
        struct layer_cursor cursor = {TRAINED.groups, TRAINED.scales, TRAINED.biases};
        layer_rectified(&cursor, inputs, TEMPO_INPUTS, first, TEMPO_FIRST_UNITS);
        layer_rectified(&cursor, first, TEMPO_FIRST_UNITS, second, TEMPO_SECOND_UNITS);
        layer_weigh(&cursor, second, TEMPO_SECOND_UNITS, &scores[i], 1);
    }
}
