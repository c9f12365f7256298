/* The network's integer sums and quick functions, against the same network in plain doubles. */
#include "analysis/network_weights.h"
#include "base/random.h"
#include "support/unit.h"

struct plain_member {
    double activities[ACTIVITIES], cells[NETWORK_MEMORIES][NETWORK_WIDTH];
    int unit, weight; /* the next of each */
};

static double next_unit(struct plain_member *member, const struct weights *weights,
                        const double *inputs, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += inputs[i] * weights->rows[member->weight++];
    const int unit = member->unit++;
    return sum * weights->scales[unit] + weights->biases[unit];
}

static double chance_of(double log_odds)
{
    return 1 / (1 + exp(-log_odds));
}

static void remember(struct plain_member *member, const struct weights *weights, int memory)
{
    double gates[GATES][NETWORK_WIDTH], *below = member->activities + memory * NETWORK_WIDTH;
    for (int gate = 0; gate < GATES; gate++)
        for (int i = 0; i < NETWORK_WIDTH; i++)
            gates[gate][i] = next_unit(member, weights, below, 2 * NETWORK_WIDTH);
    for (int i = 0; i < NETWORK_WIDTH; i++) {
        double *cell = &member->cells[memory][i];
        *cell = chance_of(gates[GATE_FORGET][i]) * *cell +
                chance_of(gates[GATE_IN][i]) * tanh(gates[GATE_NEW][i]);
        below[NETWORK_WIDTH + i] = chance_of(gates[GATE_OUT][i]) * tanh(*cell);
    }
}

static void add_outputs(struct plain_member *member, const struct weights *weights,
                        const float *frame, double *outputs)
{
    double inputs[NETWORK_INPUTS];
    for (int i = 0; i < NETWORK_INPUTS; i++)
        inputs[i] = (frame[i] - weights->input_means[i]) / weights->input_deviations[i];
    member->unit = member->weight = 0;
    for (int i = 0; i < NETWORK_WIDTH; i++)
        member->activities[i] = fmax(next_unit(member, weights, inputs, NETWORK_INPUTS), 0);
    for (int memory = 0; memory < NETWORK_MEMORIES; memory++)
        remember(member, weights, memory);
    for (int i = 0; i < OUTPUTS; i++)
        outputs[i] +=
            next_unit(member, weights, member->activities, ACTIVITIES) / COUNT_OF(TRAINED);
}

static void it_gives_the_chances_of_the_reference(void **state)
{
    (void)state;
    static struct plain_member members[COUNT_OF(TRAINED)];
    struct random random = random_stream(1, "network");
    struct network *network = network_new();
    assert_non_null(network);
    for (int step = 0; step < 40; step++) {
        float numbers[NETWORK_INPUTS];
        for (int i = 0; i < NETWORK_INPUTS; i++)
            numbers[i] = TRAINED[0].input_means[i] +
                         TRAINED[0].input_deviations[i] * random_between(&random, -2, 2);
        struct network_frame frame;
        memcpy(&frame, numbers, sizeof frame);
        struct opinion opinion;
        network_step(network, &frame, &opinion);

        double outputs[OUTPUTS] = {0};
        for (int member = 0; member < COUNT_OF(TRAINED); member++)
            add_outputs(&members[member], &TRAINED[member], numbers, outputs);
        assert_float_equal(opinion.beat, chance_of(outputs[OUTPUT_BEAT]), 0.01);
        assert_float_equal(opinion.music, chance_of(outputs[OUTPUT_MUSIC]), 0.01);
        for (int drum = 0; drum < DRUM_COUNT; drum++)
            assert_float_equal(opinion.drums[drum], chance_of(outputs[OUTPUT_DRUMS + drum]), 0.01);
    }
    network_free(network);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_gives_the_chances_of_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
