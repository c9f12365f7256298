/* The tempo network: its integer sums against plain doubles, and what it makes of a plain beat. */
#include "analysis/tempo_network.h"
#include "analysis/tempo_weights.h"
#include "base/random.h"
#include "support/plain_layer.h"
#include "support/unit.h"

static double plain_score(const struct tempo_input *input, int period)
{
    struct tempo_row row;
    float numbers[TEMPO_INPUTS];
    tempo_input_row(input, period, &row);
    memcpy(numbers, &row, sizeof numbers);
    double inputs[TEMPO_INPUTS], first[TEMPO_FIRST_UNITS], second[TEMPO_SECOND_UNITS];
    for (int i = 0; i < TEMPO_INPUTS; i++)
        inputs[i] = numbers[i];
    struct layer_cursor cursor = {TRAINED.groups, TRAINED.scales, TRAINED.biases};
    plain_rectified(&cursor, inputs, TEMPO_INPUTS, first, TEMPO_FIRST_UNITS);
    plain_rectified(&cursor, first, TEMPO_FIRST_UNITS, second, TEMPO_SECOND_UNITS);
    double score;
    plain_layer(&cursor, second, TEMPO_SECOND_UNITS, &score, 1);
    return score;
}

/* Kick and snare by turns, with a hat on and between them, over a little noise. */
static void play_beats(struct tempo_input *input, int period, int beats)
{
    struct random random = random_stream(1, "tempo");
    const int beat_frames = period / SLICES_PER_FRAME;
    for (int count = 0; count < beats * beat_frames; count++) {
        const int place = count % (2 * beat_frames);
        const float kick = place == 0, snare = place == beat_frames;
        const float hat = place % (beat_frames / 2) == 0;
        const struct opinion opinion = {
            .beat = kick + snare,
            .phase_cosine = cosf(2 * (float)M_PI * (float)place / (float)beat_frames),
            .drums = {[DRUM_KICK] = kick, [DRUM_SNARE] = snare, [DRUM_HAT] = hat}};
        struct network_frame frame = {
            .novelties = {{.evidence = 3 * (kick + snare) + hat, .contrast = 3 * (kick - snare)}}};
        for (int band = 0; band < INPUT_BANDS; band++)
            frame.rises[band] = (band < INPUT_BANDS / 4 ? kick : snare + hat / 2) +
                                random_between(&random, 0, 0.2f);
        tempo_input_frame(input, &frame, &opinion, 0);
    }
}

static int likeliest_period(const struct tempo_input *input)
{
    float scores[PERIOD_COUNT];
    tempo_network_score(input, scores);
    int best = 0;
    for (int i = 1; i < PERIOD_COUNT; i++)
        if (scores[i] > scores[best])
            best = i;
    return PERIOD_MIN + best;
}

static void it_gives_the_scores_of_the_reference(void **state)
{
    (void)state;
    struct tempo_input input = {0};
    play_beats(&input, 48, 12);
    float scores[PERIOD_COUNT];
    tempo_network_score(&input, scores);
    for (int i = 0; i < PERIOD_COUNT; i++)
        assert_float_equal(scores[i], plain_score(&input, PERIOD_MIN + i), 0.05);
}

static void a_plain_beat_scores_best_at_its_own_period(void **state)
{
    (void)state;
    for (int period = 40; period <= 72; period += 2 * SLICES_PER_FRAME) {
        struct tempo_input input = {0};
        play_beats(&input, period, 16);
        assert_int_equal(likeliest_period(&input), period);
    }
}

static void a_cut_forgets_the_tempo_before_it(void **state)
{
    (void)state;
    struct tempo_input kept = {0};
    play_beats(&kept, 44, 40);
    play_beats(&kept, 60, 2);
    struct tempo_input cut = kept;
    tempo_input_keep_last_second(&cut);
    play_beats(&kept, 60, 2);
    play_beats(&cut, 60, 2);
    assert_int_equal(likeliest_period(&kept), 44);
    assert_int_equal(likeliest_period(&cut), 60);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_gives_the_scores_of_the_reference),
        cmocka_unit_test(a_plain_beat_scores_best_at_its_own_period),
        cmocka_unit_test(a_cut_forgets_the_tempo_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
