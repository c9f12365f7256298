/* What the three pickers promise, at many sizes and seeds. */
#include "engine/pools/picker.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "support/unit.h"

enum { DRAWS = 3000, SEEDS = 6, SIZE_MAX_TRIED = 64, NEVER = DRAWS };

static const int sizes[] = {1, 2, 3, 4, 5, 6, 7, 8, 11, 16, 33, SIZE_MAX_TRIED};
static const struct clip_set silence;

struct trial {
    struct picker picker;
    struct random random;
    int method, size, seed;
    int picks[DRAWS];
};

#define EXPECT(trial, condition)                                                      \
    do {                                                                              \
        if (!(condition))                                                             \
            fail_msg("%s: method %d, %d clips, seed %d", #condition, (trial)->method, \
                     (trial)->size, (trial)->seed);                                   \
    } while (0)

static void begin(struct trial *trial, int method, int size, int seed)
{
    memset(trial, 0, sizeof *trial);
    trial->random = random_stream(seed, "test");
    trial->method = method;
    trial->size = size;
    trial->seed = seed;
    picker_renumber(&trial->picker, (int16_t[1]){0}, size, &trial->random);
}

static int draw(struct trial *trial, const float *weights, const struct clip_set *sounding)
{
    return picker_draw(&trial->picker, trial->method, weights, sounding, &trial->random);
}

static void draw_all(struct trial *trial, const float *weights)
{
    for (int i = 0; i < DRAWS; i++)
        trial->picks[i] = draw(trial, weights, &silence);
}

static void for_every_trial(void (*check)(struct trial *))
{
    static struct trial trial;
    for (int method = POOL_PICKER_GUARDED; method <= POOL_PICKER_QUEUE; method++)
        for (int size = 0; size < COUNT_OF(sizes); size++)
            for (int seed = 1; seed <= SEEDS; seed++) {
                begin(&trial, method, sizes[size], seed);
                check(&trial);
            }
}

/* How many draws before `end` the same run of that length last ended. */
static int distance_back(const int *picks, int end, int length)
{
    for (int back = 1; end - back >= length - 1 && back <= 4 * SIZE_MAX_TRIED; back++)
        if (!memcmp(&picks[end - length + 1], &picks[end - length + 1 - back],
                    length * sizeof(int)))
            return back;
    return NEVER;
}

static int least_distance(const struct trial *trial)
{
    const int size = trial->size;
    return trial->method == POOL_PICKER_HISTORY ? size / 2 + 1 : MAX(size - 2, MIN(size, 2));
}

static void check_spacing(struct trial *trial)
{
    int uses[SIZE_MAX_TRIED] = {0};
    draw_all(trial, NULL);
    for (int i = 0; i < DRAWS; i++) {
        const int distance = distance_back(trial->picks, i, 1);
        uses[trial->picks[i]]++;
        EXPECT(trial, distance >= least_distance(trial));
        if (trial->method != POOL_PICKER_HISTORY && trial->size >= 5 && i > trial->size + 2)
            EXPECT(trial, distance <= trial->size + 2);
        if (trial->method == POOL_PICKER_GUARDED && trial->size >= 8 && i > 0)
            EXPECT(trial, distance_back(trial->picks, i, 2) >= 2 * trial->size);
    }
    for (int clip = 0; clip < trial->size; clip++)
        EXPECT(trial, uses[clip] > 0.6 * DRAWS / trial->size);
}

static void check_no_loop(struct trial *trial)
{
    const int third = DRAWS / 3, *last = &trial->picks[DRAWS - third];
    draw_all(trial, NULL);
    for (int period = 1; period < third && trial->size >= 3; period++)
        EXPECT(trial, memcmp(last, last - period, third * sizeof(int)) != 0);
}

static void check_sounding(struct trial *trial)
{
    struct random chance = random_stream(trial->seed, "sounding");
    for (int i = 0; i < DRAWS / 10; i++) {
        struct clip_set sounding = {0};
        const float share = 1.2f * random_unit(&chance);
        bool any_free = false;
        for (int clip = 0; clip < trial->size; clip++)
            if (random_unit(&chance) < share)
                clip_set_add(&sounding, clip);
            else
                any_free = true;
        const int clip = draw(trial, NULL, &sounding);
        EXPECT(trial, clip >= 0 && clip < trial->size);
        EXPECT(trial, !any_free || !clip_set_has(&sounding, clip));
    }
}

/* Clip 0 goes, and two come that sort before all others. */
static void check_renumbering(struct trial *trial)
{
    const int before = 2 * trial->size + trial->seed, size = trial->size;
    int16_t new_indices[SIZE_MAX_TRIED] = {NO_CLIP};
    int kept = 0;
    for (int clip = 1; clip < size; clip++)
        new_indices[clip] = (int16_t)(clip + 1);
    for (int i = 0; i < before; i++) {
        trial->picks[kept] = new_indices[draw(trial, NULL, &silence)];
        kept += trial->picks[kept] != NO_CLIP;
    }
    picker_renumber(&trial->picker, new_indices, size + 1, &trial->random);
    for (int i = kept; i < kept + size; i++) {
        trial->picks[i] = draw(trial, NULL, &silence);
        EXPECT(trial, distance_back(trial->picks, i, 1) >= least_distance(trial) - 1);
    }
    if (trial->method != POOL_PICKER_HISTORY && size >= 5)
        EXPECT(trial, trial->picks[kept] + trial->picks[kept + 1] == 1);
}

static void no_clip_returns_too_soon_or_waits_too_long(void **state)
{
    (void)state;
    for_every_trial(check_spacing);
}

static void no_picker_falls_into_a_loop(void **state)
{
    (void)state;
    for_every_trial(check_no_loop);
}

static void a_sounding_clip_is_left_while_another_is_free(void **state)
{
    (void)state;
    for_every_trial(check_sounding);
}

static void history_outlives_a_change_of_files(void **state)
{
    (void)state;
    for_every_trial(check_renumbering);
}

static void any_clip_can_come_first(void **state)
{
    (void)state;
    static struct trial trial;
    for (int method = POOL_PICKER_GUARDED; method <= POOL_PICKER_QUEUE; method++) {
        int firsts = 0;
        for (int seed = 1; seed <= 100; seed++) {
            begin(&trial, method, 8, seed);
            firsts |= 1 << draw(&trial, NULL, &silence);
        }
        assert_int_equal(firsts, 0xff);
    }
}

static void weights_sway_history(void **state)
{
    (void)state;
    static struct trial trial;
    const float weights[10] = {0, 0, 0.05f, 1, 1, 1, 1, 1, 1, 20};
    for (int seed = 1; seed <= SEEDS; seed++) {
        int uses[10] = {0};
        begin(&trial, POOL_PICKER_HISTORY, 10, seed);
        draw_all(&trial, weights);
        for (int i = 0; i < DRAWS; i++) {
            uses[trial.picks[i]]++;
            EXPECT(&trial, distance_back(trial.picks, i, 1) > 8 / 2);
        }
        EXPECT(&trial, uses[0] + uses[1] == 0);
        EXPECT(&trial, uses[2] > 0 && uses[2] < uses[3] / 4 && uses[9] > 1.25 * uses[3]);
    }
}

static void the_largest_pool_is_played_through(void **state)
{
    (void)state;
    static struct trial trial;
    struct clip_set heard = {0};
    begin(&trial, POOL_PICKER_QUEUE, POOL_CLIPS_MAX, 1);
    for (int i = 0; i < POOL_CLIPS_MAX; i++) {
        const int clip = draw(&trial, NULL, &silence);
        assert_false(clip_set_has(&heard, clip));
        clip_set_add(&heard, clip);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_clip_returns_too_soon_or_waits_too_long),
        cmocka_unit_test(no_picker_falls_into_a_loop),
        cmocka_unit_test(a_sounding_clip_is_left_while_another_is_free),
        cmocka_unit_test(history_outlives_a_change_of_files),
        cmocka_unit_test(any_clip_can_come_first),
        cmocka_unit_test(weights_sway_history),
        cmocka_unit_test(the_largest_pool_is_played_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
