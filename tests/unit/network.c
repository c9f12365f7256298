/* The network's integer sums and quick functions, against the same network in plain doubles. */
#include "analysis/music_weights.h"
#include "base/random.h"
#include "support/plain_layer.h"
#include "support/unit.h"

struct plain_member {
    double activities[ACTIVITIES], cells[NETWORK_MEMORIES][NETWORK_WIDTH];
};

static double chance_of(double log_odds)
{
    return 1 / (1 + exp(-log_odds));
}

static void remember(struct plain_member *member, struct layer_cursor *cursor, int memory)
{
    double gates[GATES][NETWORK_WIDTH], *below = member->activities + memory * NETWORK_WIDTH;
    plain_layer(cursor, below, 2 * NETWORK_WIDTH, (double *)gates, GATES * NETWORK_WIDTH);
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
    struct layer_cursor cursor = {weights->groups, weights->scales, weights->biases};
    plain_rectified(&cursor, inputs, NETWORK_INPUTS, member->activities, NETWORK_WIDTH);
    for (int memory = 0; memory < NETWORK_MEMORIES; memory++)
        remember(member, &cursor, memory);
    double own[OUTPUTS];
    plain_layer(&cursor, member->activities, ACTIVITIES, own, OUTPUTS);
    for (int i = 0; i < OUTPUTS; i++)
        outputs[i] += own[i] / MEMBERS;
}

static double music_chance(const struct plain_member *members)
{
    struct layer_cursor cursor = {TRAINED_MUSIC.groups, TRAINED_MUSIC.scales, TRAINED_MUSIC.biases};
    double log_odds = 0;
    for (int member = 0; member < MEMBERS; member++) {
        double part;
        plain_layer(&cursor, members[member].activities, ACTIVITIES, &part, 1);
        log_odds += part;
    }
    return chance_of(log_odds);
}

static void it_gives_the_chances_of_the_reference(void **state)
{
    (void)state;
    static struct plain_member members[MEMBERS];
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
        for (int member = 0; member < MEMBERS; member++)
            add_outputs(&members[member], &TRAINED[member], numbers, outputs);
        assert_float_equal(opinion.beat, chance_of(outputs[OUTPUT_BEAT]), 0.01);
        assert_float_equal(opinion.music, music_chance(members), 0.01);
        for (int drum = 0; drum < DRUM_COUNT; drum++)
            assert_float_equal(opinion.drums[drum], chance_of(outputs[OUTPUT_DRUMS + drum]), 0.01);
    }
    network_free(network);
}

static void check_group_sums(group_sums *sum_group)
{
    struct random random = random_stream(1, "sums");
    int16_t inputs[LAYER_INPUTS_MAX];
    int8_t weights[GROUP_UNITS * LAYER_INPUTS_MAX + SPARE_WEIGHTS];
    for (int i = 0; i < COUNT_OF(inputs); i++)
        inputs[i] = (int16_t)random_between(&random, -INT16_MAX, INT16_MAX);
    for (int i = 0; i < COUNT_OF(weights); i++)
        weights[i] = (int8_t)random_between(&random, -INT8_MAX, INT8_MAX);
    for (int units = 1; units <= GROUP_UNITS; units++) {
        const int count = units * LAYER_INPUTS_MAX / GROUP_UNITS;
        int32_t totals[GROUP_UNITS];
        sum_group(inputs, count, weights, units, totals);
        for (int unit = 0; unit < units; unit++) {
            int64_t sum = 0;
            for (int i = 0; i < count; i++)
                sum += (int64_t)inputs[i] * plain_weight(weights, count, units, unit, i);
            assert_int_equal(totals[unit], sum);
        }
    }
}

static void every_instruction_set_gives_the_exact_sums(void **state)
{
    (void)state;
    check_group_sums(group_sums_portable);
#if CPU_X86
    if (cpu_has_avx2())
        check_group_sums(group_sums_avx2);
    if (cpu_has_avx512())
        check_group_sums(group_sums_avx512);
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_gives_the_chances_of_the_reference),
        cmocka_unit_test(every_instruction_set_gives_the_exact_sums),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
