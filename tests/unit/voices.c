/* The engine's ledger of voices: slots, and places as the sources and the listener move. */
#include <math.h>

#include "engine/voices.h"
#include "support/unit.h"

enum { RATE_HZ = 48000, HOP = 240, LEAD = 2400, HOPS_IN_A_SECOND = 200 };

struct rig {
    struct settings settings;
    struct hop hop;
    struct outbox outbox;
    struct engine_stats engine_stats;
    struct cue last; /* the newest cue */
    int moves;
};

static int set_up(void **state)
{
    static struct rig rig;
    rig = (struct rig){.hop = {.rate_hz = RATE_HZ, .hop_frames = HOP, .from = LEAD, .until = LEAD},
                       .outbox = {.cues = ring_new(sizeof(struct cue), 2048),
                                  .voices = voices_new(),
                                  .engine_stats = &rig.engine_stats}};
    settings_init(&rig.settings);
    rig.hop.settings = &rig.settings;
    *state = &rig;
    return 0;
}

static int tear_down(void **state)
{
    struct rig *rig = *state;
    ring_free(rig->outbox.cues);
    voices_free(rig->outbox.voices);
    return 0;
}

static int take_cues(struct rig *rig)
{
    int count = 0;
    for (; ring_pop(rig->outbox.cues, &rig->last); count++)
        rig->moves += rig->last.kind == CUE_MOVE;
    return count;
}

/* The camera goes along z at that speed. */
static void step(struct rig *rig, int hops, double metres_per_second)
{
    struct hop *hop = &rig->hop;
    for (int hop_index = 0; hop_index < hops; hop_index++) {
        hop->now += HOP;
        hop->until += HOP;
        hop->camera.z_m += metres_per_second / HOPS_IN_A_SECOND;
        voices_step(&rig->outbox, hop);
        hop->from = hop->until;
        take_cues(rig);
    }
}

static bool start(struct rig *rig, struct source source, int frames, struct voice_id *id)
{
    const struct cue cue = {.frame = rig->hop.from, .kind = CUE_SONG};
    const bool started =
        voices_start(&rig->outbox, &rig->hop, &cue, &source, cue.frame + frames, id);
    take_cues(rig);
    return started;
}

static void assert_place(const struct rig *rig, float right, float up, float ahead)
{
    const float *place = rig->last.place;
    if (!(fabsf(place[0] - right) + fabsf(place[1] - up) + fabsf(place[2] - ahead) < 0.3f))
        fail_msg("it is at %g %g %g", place[0], place[1], place[2]);
}

static void places_turn_with_the_heading(void **state)
{
    struct rig *rig = *state;
    rig->hop.camera.heading_degrees = 90;
    start(rig, (struct source){.place = {5, 1, 2}}, 9 * RATE_HZ, NULL);
    assert_place(rig, -2, 1, 5);
    step(rig, 100, 30);
    assert_int_equal(rig->moves, 0);
    rig->hop.camera.heading_degrees = 180;
    step(rig, 100, 30);
    assert_int_equal(rig->moves, 1);
    assert_place(rig, -5, 1, -2);
}

static void a_grounded_source_is_left_behind_but_not_by_a_jump(void **state)
{
    struct rig *rig = *state;
    rig->hop.camera.z_m = 4e9;
    start(rig, (struct source){.place = {3, 0, 4}, .grounded = true}, 9 * RATE_HZ, NULL);
    step(rig, HOPS_IN_A_SECOND, 10);
    assert_place(rig, 3, 0, -6);
    assert_in_range(rig->moves, 25, 51);
    rig->hop.camera.x_m = -1e12;
    step(rig, HOPS_IN_A_SECOND, 1);
    assert_place(rig, 3, 0, -7);
}

static void a_moving_source_is_followed_until_it_rests(void **state)
{
    struct rig *rig = *state;
    const struct source source = {{0, 0, 2}, {4, -1, 0}, .rest_frame = LEAD + 2 * RATE_HZ};
    start(rig, source, 9 * RATE_HZ, NULL);
    step(rig, HOPS_IN_A_SECOND, 0);
    assert_place(rig, 4, -1, 2);
    step(rig, 3 * HOPS_IN_A_SECOND, 0);
    assert_place(rig, 8, -2, 2);
}

static void slots_run_out_and_come_back(void **state)
{
    struct rig *rig = *state;
    const struct source source = {{1, 0, 0}};
    struct voice_id first, later;
    for (int i = 0; i < VOICE_SLOTS; i++)
        assert_true(start(rig, source, RATE_HZ, i ? NULL : &first));
    assert_false(start(rig, source, RATE_HZ, NULL));
    assert_int_equal(rig->engine_stats.voices_dropped, 1);
    step(rig, 20, 0);
    assert_int_equal(rig->engine_stats.voices_sounding, VOICE_SLOTS);

    voices_stop(&rig->outbox, first, rig->hop.from, HOP);
    step(rig, 4, 0);
    assert_true(start(rig, source, HOP, &later));
    assert_true(later.index == first.index && later.serial != first.serial);
    voices_set_gain(&rig->outbox, first, rig->hop.from, 1);
    voices_cancel(&rig->outbox, &rig->hop, first);
    assert_int_equal(take_cues(rig), 0);

    step(rig, HOPS_IN_A_SECOND, 0);
    assert_int_equal(rig->engine_stats.voices_sounding, 0);
    assert_in_range(voices_last_frame(rig->outbox.voices), LEAD + RATE_HZ, 2 * LEAD + RATE_HZ);
}

static void a_stop_before_the_start_is_a_cancel(void **state)
{
    struct rig *rig = *state;
    struct voice_id id;
    start(rig, (struct source){{1, 0, 0}}, RATE_HZ, &id);
    voices_stop(&rig->outbox, id, rig->hop.from, RATE_HZ);
    take_cues(rig);
    assert_int_equal(rig->last.kind, CUE_CANCEL);
    step(rig, 20, 0);
    assert_int_equal(rig->engine_stats.voices_sounding, 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(places_turn_with_the_heading),
        TEST(a_grounded_source_is_left_behind_but_not_by_a_jump),
        TEST(a_moving_source_is_followed_until_it_rests),
        TEST(slots_run_out_and_come_back),
        TEST(a_stop_before_the_start_is_a_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
