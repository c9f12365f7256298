#include "analysis/network.h"

#include <stdlib.h>

#include "analysis/network_weights.h"

static const float CELL_MAX = 50; /* so that months of one sound are forgotten as soon as minutes */

/* A layer's inputs are rounded to whole steps, so that its sums are of small integers: those are
 * quick, and exact on any processor. */
static const float STEPS_PER_UNIT = 512;

struct network {
    struct member {
        float activities[ACTIVITIES]; /* of each layer but the last, in turn */
        float cells[NETWORK_MEMORIES][NETWORK_WIDTH];
    } members[COUNT_OF(TRAINED)];
};

struct network *network_new(void)
{
    return calloc(1, sizeof(struct network));
}

void network_free(struct network *network)
{
    free(network);
}

void network_clear(struct network *network)
{
    memset(network, 0, sizeof *network);
}

/* Where the next layer's numbers begin. */
struct cursor {
    const int8_t *row;
    const float *scales, *biases;
};

/* Takes up to NETWORK_WIDTH units. */
ALWAYS_INLINE void weigh(struct cursor *cursor, const float *inputs, int count, float *sums,
                         int units)
{
    int16_t steps[ACTIVITIES + NETWORK_INPUTS];
    for (int i = 0; i < count; i++) {
        const float exact = CLAMP(inputs[i] * STEPS_PER_UNIT, -INT16_MAX, INT16_MAX);
        steps[i] = (int16_t)(exact + copysignf(0.5f, exact));
    }
    int32_t totals[NETWORK_WIDTH];
    for (int unit = 0; unit < units; unit++, cursor->row += count) {
        int32_t sum = 0;
#pragma GCC unroll 8
        for (int i = 0; i < count; i++)
            sum += steps[i] * cursor->row[i];
        totals[unit] = sum;
    }
    for (int unit = 0; unit < units; unit++)
        sums[unit] =
            (float)totals[unit] / STEPS_PER_UNIT * cursor->scales[unit] + cursor->biases[unit];
    cursor->scales += units;
    cursor->biases += units;
}

ALWAYS_INLINE void logistic(const float *in, float slope, float *out, int count)
{
    for (int i = 0; i < count; i++)
        out[i] = CLAMP(-slope * in[i], -20.0f, 20.0f);
    for (int i = 0; i < count; i++)
        out[i] = 1 / (1 + quick_exp(out[i]));
}

ALWAYS_INLINE void quick_tanh(const float *in, float *out, int count)
{
    logistic(in, 2, out, count);
    for (int i = 0; i < count; i++)
        out[i] = 2 * out[i] - 1;
}

ALWAYS_INLINE void remember(float gates[restrict GATES][NETWORK_WIDTH], float *restrict cells,
                            float *restrict activities)
{
    for (int gate = 0; gate < GATES; gate++)
        if (gate == GATE_NEW)
            quick_tanh(gates[gate], gates[gate], NETWORK_WIDTH);
        else
            logistic(gates[gate], 1, gates[gate], NETWORK_WIDTH);
    for (int i = 0; i < NETWORK_WIDTH; i++) {
        const float cell =
            gates[GATE_FORGET][i] * cells[i] + gates[GATE_IN][i] * gates[GATE_NEW][i];
        cells[i] = CLAMP(cell, -CELL_MAX, CELL_MAX);
    }
    quick_tanh(cells, activities, NETWORK_WIDTH);
    for (int i = 0; i < NETWORK_WIDTH; i++)
        activities[i] *= gates[GATE_OUT][i];
}

VECTORISED static void run(struct member *member, const struct weights *weights,
                           const struct network_frame *frame, float *outputs)
{
    float inputs[NETWORK_INPUTS], gates[GATES][NETWORK_WIDTH], *activities = member->activities;
    memcpy(inputs, frame, sizeof inputs);
    for (int i = 0; i < NETWORK_INPUTS; i++)
        inputs[i] = (inputs[i] - weights->input_means[i]) / weights->input_deviations[i];
    struct cursor cursor = {weights->rows, weights->scales, weights->biases};
    weigh(&cursor, inputs, NETWORK_INPUTS, activities, NETWORK_WIDTH);
    for (int i = 0; i < NETWORK_WIDTH; i++)
        activities[i] = MAX(activities[i], 0);
    /* A memory reads the layer below, and next to that its own activity of the frame before. */
    for (int memory = 0; memory < NETWORK_MEMORIES; memory++) {
        float *below = activities + memory * NETWORK_WIDTH;
        for (int gate = 0; gate < GATES; gate++)
            weigh(&cursor, below, 2 * NETWORK_WIDTH, gates[gate], NETWORK_WIDTH);
        remember(gates, member->cells[memory], below + NETWORK_WIDTH);
    }
    weigh(&cursor, activities, ACTIVITIES, outputs, OUTPUTS);
}

static void soft_max(const float *scores, int count, float *chances)
{
    const float best = highest_of(scores, count);
    for (int i = 0; i < count; i++)
        chances[i] = quick_exp(MAX(scores[i] - best, -20.0f));
    const float total = sum_of(chances, count);
    for (int i = 0; i < count; i++)
        chances[i] /= total;
}

void network_step(struct network *network, const struct network_frame *frame,
                  struct opinion *opinion)
{
    float outputs[OUTPUTS] = {0};
    for (int member = 0; member < COUNT_OF(TRAINED); member++) {
        float own[OUTPUTS];
        run(&network->members[member], &TRAINED[member], frame, own);
        for (int i = 0; i < OUTPUTS; i++)
            outputs[i] += own[i] / (float)COUNT_OF(TRAINED);
    }
    opinion->given = true;
    logistic(outputs, 1, outputs, OUTPUT_PLACES);
    opinion->beat = outputs[OUTPUT_BEAT];
    opinion->former_beat = outputs[OUTPUT_FORMER_BEAT];
    memcpy(opinion->drums, outputs + OUTPUT_DRUMS, sizeof opinion->drums);
    opinion->music = outputs[OUTPUT_MUSIC];
    soft_max(outputs + OUTPUT_PLACES, BAR_PLACES, opinion->places);
    float phases[PHASES];
    soft_max(outputs + OUTPUT_PHASES, PHASES, phases);
    opinion->half_beat = phases[PHASES / 2];
}
