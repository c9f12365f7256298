/* The birds' part, driven by hand through what a script cannot bring about: withdrawn beats, a
 * flood within one hop, a state full of nonsense, and recordings of every awkward kind. */
#include "support/unit.h"

#include "base/numbers.h"
#include "engine/birds/singers.h"
#include "engine/part.h"
#include "terrain/land.h"

enum { RATE_HZ = 48000, HOP_FRAMES = 240, LEAD_FRAMES = 2400, RING_ITEMS = 16384 };

struct rig {
    struct settings settings;
    struct pools pools;
    struct land land;
    struct engine_stats engine_stats;
    struct hop hop;
    struct outbox outbox;
    void *birds;
    /* Since the start. */
    int songs, refusals, cancels, syllables;
    struct event last_song;
};

static void set(struct rig *rig, int slot, float number)
{
    rig->settings.numbers[slot] = number;
    birds_part.refresh(rig->birds, &rig->hop, &rig->outbox);
}

static int make_rig(void **state)
{
    struct rig *rig = *state = test_calloc(1, sizeof *rig);
    settings_init(&rig->settings);
    land_init(&rig->land, &rig->settings);
    rig->hop = (struct hop){.rate_hz = RATE_HZ,
                            .hop_frames = HOP_FRAMES,
                            .from = LEAD_FRAMES,
                            .until = LEAD_FRAMES,
                            .settings = &rig->settings,
                            .pools = &rig->pools,
                            .sun.fixed_hours.morning = 6,
                            .camera = {.y_m = 10, .land = &rig->land}};
    rig->outbox = (struct outbox){.events = ring_new(sizeof(struct event), RING_ITEMS),
                                  .cues = ring_new(sizeof(struct cue), RING_ITEMS),
                                  .voices = voices_new(),
                                  .engine_stats = &rig->engine_stats};
    rig->birds = test_calloc(1, birds_part.bytes);
    set(rig, PARAM_SEED_WORLD, 1);
    return 0;
}

static int free_rig(void **state)
{
    struct rig *rig = *state;
    ring_free(rig->outbox.events);
    ring_free(rig->outbox.cues);
    voices_free(rig->outbox.voices);
    test_free(rig->birds);
    test_free(rig);
    return 0;
}

static void collect(struct rig *rig)
{
    for (struct event event; ring_pop(rig->outbox.events, &event);) {
        if (event.kind == EVENT_REFUSAL) {
            rig->refusals++;
            continue;
        }
        rig->songs++;
        rig->last_song = event;
        assert_true(event.frame >= rig->hop.from && event.frame < rig->hop.until);
        assert_true(hypotf(hypotf(event.numbers[3], event.numbers[4]), event.numbers[5]) < 40.1f);
    }
    for (struct cue cue; ring_pop(rig->outbox.cues, &cue);) {
        rig->cancels += cue.kind == CUE_CANCEL;
        rig->syllables += cue.kind == CUE_SYLLABLE;
    }
}

/* While the clock runs, every hop has a beat. */
static void run(struct rig *rig, int hops)
{
    struct hop *hop = &rig->hop;
    for (int i = 0; i < hops; i++) {
        hop->now += HOP_FRAMES;
        hop->until += HOP_FRAMES;
        hop->beats.count = hop->beats.running;
        hop->beats.list[0] = (struct beat){.frame = hop->from + 7, .in_bar = 1};
        birds_part.step(rig->birds, hop, &rig->outbox);
        voices_step(&rig->outbox, hop);
        collect(rig);
        hop->from = hop->until;
        hop->beats.withdrawn = false;
    }
}

static void a_withdrawn_beat_takes_its_song_and_the_answer_with_it(void **state)
{
    struct rig *rig = *state;
    set(rig, PARAM_BIRD_SPECIES, 1);
    set(rig, PARAM_BIRD_ANSWER, 1);
    set(rig, PARAM_BIRD_TRIGGER, 1);
    rig->hop.beats.running = true;
    for (int i = 0; i < 60 * HOPS_PER_SECOND && rig->songs == 0; i++)
        run(rig, 1);
    assert_int_equal(rig->last_song.timing, TIMING_ON_BEAT);

    const int syllables = rig->syllables;
    set(rig, PARAM_BIRD_ACTIVITY, 1e-6f);
    rig->hop.beats = (struct beats){.withdrawn = true, .withdrawn_from = rig->last_song.frame};
    run(rig, 10 * HOPS_PER_SECOND);
    assert_int_equal(rig->cancels, 1);
    assert_int_equal(rig->syllables, syllables);
    assert_int_equal(rig->songs, 1);
}

static void a_flood_is_bounded_and_every_request_is_answered(void **state)
{
    enum { HOPS = 200, REQUESTS = 1000 };
    struct rig *rig = *state;
    set(rig, PARAM_BIRD_SPECIES, SPECIES_MAX);
    set(rig, PARAM_BIRD_ACTIVITY, 0);
    for (int hop_index = 0; hop_index < HOPS; hop_index++) {
        for (int i = 0; i < REQUESTS; i++) {
            const struct command command = {
                .id = COMMAND_BIRD_SING, .given = 1, .numbers = {(i + hop_index) % SPECIES_MAX}};
            birds_part.handle_command(rig->birds, &rig->hop, &command, &rig->outbox);
        }
        run(rig, 1);
    }
    assert_int_equal(rig->songs + rig->refusals, HOPS * REQUESTS);
    assert_in_range(rig->songs, SINGERS_MAX, 11 * SINGERS_MAX);
    assert_int_equal(rig->engine_stats.voices_dropped, 0);
}

static void birds_sing_on_after_any_saved_numbers(void **state)
{
    static const char *const keys[] = {"birds", "flock", "birdplan", "bird"};
    static const double numbers[] = {0, 1, 2, 3, 7, -1, 0.5, 1e9, -1e9, 1e300, -1e300};
    struct rig *rig = *state;
    for (uint32_t seed = 0; seed < 6; seed++) {
        struct random random = random_stream(seed, "nonsense");
        struct archive *archive = archive_new();
        archive_set_time(archive, rig->hop.now, RATE_HZ);
        for (int record = 0; record < 400; record++) {
            archive_begin(archive, keys[record % COUNT_OF(keys)]);
            for (int fields = random_below(&random, 12); fields > 0; fields--)
                archive_put_number(archive, numbers[random_below(&random, COUNT_OF(numbers))]);
        }
        birds_part.load(rig->birds, &rig->hop, archive, &rig->outbox);
        archive_free(archive);
        run(rig, 61 * HOPS_PER_SECOND);
        const int before = rig->songs;
        run(rig, 30 * HOPS_PER_SECOND);
        if (rig->songs < before + 10)
            fail_msg("seed %u: %d songs", seed, rig->songs - before);
    }
}

/* Cuts grains for one species from a clip that has a 3 kHz tone in [from, until), over rumble. */
static bool cut(struct grain *grains, int number, float *samples, int frames, int from, int until)
{
    for (int i = 0; i < frames; i++)
        samples[i] = (i >= from && i < until ? 0.05f * sinf(2 * PI_F * (float)(i % 16) / 16) : 0) +
                     0.01f * sinf(2 * PI_F * (float)(i % 4800) / 4800);
    const struct clip clip = {.channels = {samples}, .frames = frames, .rate_hz = RATE_HZ};
    struct species species;
    species_init(&species, 1, number);
    return song_grains_cut(grains, &species,
                           &(struct pool){.count = 1, .clips = (const struct clip *[]){&clip}});
}

static void grains_come_from_where_a_recording_is_loud(void **state)
{
    (void)state;
    enum { FRAMES = 10 * RATE_HZ, FROM = 7 * RATE_HZ, UNTIL = FROM + RATE_HZ / 10 };
    float *samples = test_malloc(FRAMES * sizeof *samples);
    for (int number = 0; number < 8; number++) {
        struct grain grains[SONG_GRAINS];
        assert_true(cut(grains, number, samples, FRAMES, FROM, UNTIL));
        for (int i = 0; i < SONG_GRAINS; i++) {
            assert_in_range(grains[i].samples + grains[i].frames - samples, FROM - 32, UNTIL);
            assert_in_range(grains[i].frames, 2 * RATE_HZ / 1000, 8 * RATE_HZ / 1000);
            assert_float_equal((float)grains[i].frames / grains[i].cycles, 16, 1);
        }
    }
    test_free(samples);
}

static void grains_stay_within_a_clip_of_any_length(void **state)
{
    (void)state;
    for (int frames = 1; frames < 900; frames += 7) {
        struct grain grains[SONG_GRAINS];
        float *samples = test_malloc(frames * sizeof *samples);
        assert_false(cut(grains, frames % SPECIES_MAX, samples, frames, 0, 0));
        const bool found = cut(grains, frames % SPECIES_MAX, samples, frames, 0, frames);
        assert_int_equal(found, frames >= 4 * GRAIN_FRAMES_MIN);
        for (int i = 0; i < SONG_GRAINS && found; i++)
            assert_in_range(grains[i].samples - samples, 0, frames - 2 * grains[i].frames);
        test_free(samples);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_withdrawn_beat_takes_its_song_and_the_answer_with_it,
                                        make_rig, free_rig),
        cmocka_unit_test_setup_teardown(a_flood_is_bounded_and_every_request_is_answered, make_rig,
                                        free_rig),
        cmocka_unit_test_setup_teardown(birds_sing_on_after_any_saved_numbers, make_rig, free_rig),
        cmocka_unit_test(grains_come_from_where_a_recording_is_loud),
        cmocka_unit_test(grains_stay_within_a_clip_of_any_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
