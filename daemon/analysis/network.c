#include "analysis/network.h"

#include <stdlib.h>

#include "analysis/layer.h"
#include "analysis/music_weights.h"
#include "analysis/network_weights.h"

static_assert(MAX((int)NETWORK_INPUTS, ACTIVITIES) <= LAYER_INPUTS_MAX, "a layer can take them");

static const float CELL_MAX = 50; /* so that months of one sound are forgotten as soon as minutes */

/* Of each step of the phase. */
static const float COSINES[PHASES] = {1,  0.866f,  0.5f,  0, -0.5f, -0.866f,
                                      -1, -0.866f, -0.5f, 0, 0.5f,  0.866f};

struct network {
    struct member {
        float activities[ACTIVITIES]; /* of each layer but the last, in turn */
        float cells[NETWORK_MEMORIES][NETWORK_WIDTH];
    } members[MEMBERS];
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
    struct layer_cursor cursor = {weights->groups, weights->scales, weights->biases};
    layer_rectified(&cursor, inputs, NETWORK_INPUTS, activities, NETWORK_WIDTH);
    /* A memory reads the layer below, and next to that its own activity of the frame before. */
    for (int memory = 0; memory < NETWORK_MEMORIES; memory++) {
        float *below = activities + memory * NETWORK_WIDTH;
        layer_weigh(&cursor, below, 2 * NETWORK_WIDTH, (float *)gates, GATES * NETWORK_WIDTH);
        remember(gates, member->cells[memory], below + NETWORK_WIDTH);
    }
    layer_weigh(&cursor, activities, ACTIVITIES, outputs, OUTPUTS);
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

VECTORISED static float music_log_odds(const struct network *network)
{
    struct layer_cursor cursor = {TRAINED_MUSIC.groups, TRAINED_MUSIC.scales, TRAINED_MUSIC.biases};
    float parts[MEMBERS];
    for (int member = 0; member < MEMBERS; member++)
        layer_weigh(&cursor, network->members[member].activities, ACTIVITIES, &parts[member], 1);
    return sum_of(parts, MEMBERS);
}

void network_step(struct network *network, const struct network_frame *frame,
                  struct opinion *opinion)
{
    float outputs[OUTPUTS] = {0};
    for (int member = 0; member < MEMBERS; member++) {
        float own[OUTPUTS];
        run(&network->members[member], &TRAINED[member], frame, own);
        for (int i = 0; i < OUTPUTS; i++)
            outputs[i] += own[i] / (float)MEMBERS;
    }
    outputs[OUTPUT_MUSIC] = music_log_odds(network);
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
    opinion->phase_cosine = dot_of(phases, COSINES, PHASES);
}

int network_activity_count(void)
{
    return MEMBERS * ACTIVITIES;
}

void network_copy_activities(const struct network *network, float *activities)
{
    for (int member = 0; member < MEMBERS; member++)
        memcpy(activities + member * ACTIVITIES, network->members[member].activities,
               ACTIVITIES * sizeof(float));
}
