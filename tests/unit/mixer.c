/* What each cue does to the sound. */
#include <float.h>

#include "mixer/cue_queue.h"
#include "mixer/passthrough.h"
#include "support/mixer_rig.h"

enum { RATE_HZ = 48000, FRAMES = RATE_HZ / 2 };

struct bench {
    struct rig rig;
    struct clip steady, tone; /* a constant 0.5, and 200 Hz at that level */
};

static int set_up(void **state)
{
    static struct bench bench;
    bench = (struct bench){rig_new(MIX_LAYOUT_STEREO, RATE_HZ, 0, FRAMES),
                           tone_new(0, 0.5f, FRAMES, true),
                           tone_new(200.0 / RATE_HZ, 0.5f, FRAMES, true)};
    *state = &bench;
    return 0;
}

static int tear_down(void **state)
{
    struct bench *bench = *state;
    rig_clear(&bench->rig);
    tone_clear(&bench->steady);
    tone_clear(&bench->tone);
    return 0;
}

/* At full width, a stereo clip comes out as it is. */
static struct cue wide(const struct clip *clip, int64_t frame, int slot, float gain)
{
    return (struct cue){.frame = frame,
                        .kind = CUE_CLIP,
                        .voice_index = slot,
                        .gain = gain,
                        .place = {30, 0, 0},
                        .clip = {.clip = clip, .speed = 1, .width = 1}};
}

static void a_clip_plays_from_its_own_frame_to_its_end(void **state)
{
    struct bench *bench = *state;
    struct cue cue = wide(&bench->tone, 1001, 0, 1);
    cue.clip.first_frame = FRAMES - 5000;
    rig_cue(&bench->rig, cue);
    rig_play(&bench->rig, FRAMES);
    assert_true(rig_peak(&bench->rig, 0, 1001) == 0 && rig_peak(&bench->rig, 6001, FRAMES) == 0);
    for (int i = 0; i < 5000; i++)
        assert_float_equal(bench->rig.out[1][1001 + i], bench->tone.channels[1][FRAMES - 5000 + i],
                           1e-6);
}

static void a_crossfade_keeps_its_power(void **state)
{
    struct bench *bench = *state;
    struct clip silence = tone_new(0, 0, FRAMES, false);
    struct clip left = {.channels = {bench->steady.channels[0], silence.channels[0]},
                        .frames = 10000};
    struct clip right = {.channels = {left.channels[1], left.channels[0]}, .frames = FRAMES};
    struct cue going = wide(&left, 0, 0, 1), coming = wide(&right, 3000, 1, 1);
    going.clip.fade_out_frames = coming.clip.fade_in_frames = 7000;
    rig_cue(&bench->rig, going);
    rig_cue(&bench->rig, coming);
    rig_play(&bench->rig, FRAMES);
    for (int i = 0; i < FRAMES; i++)
        assert_float_equal(hypotf(bench->rig.out[0][i], bench->rig.out[1][i]), 0.5, 1e-4);
    tone_clear(&silence);
}

static void a_late_clip_joins_where_it_should_be(void **state)
{
    struct bench *bench = *state;
    rig_play(&bench->rig, 5000);
    rig_cue(&bench->rig, wide(&bench->tone, 77, 0, 1));
    struct cue over = wide(NULL, 77, 1, 1);
    over.end_frame = 4000;
    rig_cue(&bench->rig, over);
    rig_play(&bench->rig, 5000);
    assert_int_equal(mixer_late_cues(bench->rig.mixer), 2);
    assert_true(rig_roughness(&bench->rig) < 0.001f);
    for (int i = 6000; i < 10000; i++)
        assert_float_equal(bench->rig.out[0][i], bench->tone.channels[0][i - 77], 1e-6);
}

static void a_cancelled_voice_never_starts(void **state)
{
    struct bench *bench = *state;
    const int cancel_frames[] = {0, 4990, 5000};
    for (int slot = 0; slot < COUNT_OF(cancel_frames); slot++) {
        rig_cue(&bench->rig, wide(&bench->steady, 5000, slot, 1));
        rig_cue(
            &bench->rig,
            (struct cue){.frame = cancel_frames[slot], .kind = CUE_CANCEL, .voice_index = slot});
    }
    struct cue next = wide(&bench->steady, 9000, 0, 1);
    next.serial = 1;
    rig_cue(&bench->rig, next);
    rig_cue(&bench->rig, (struct cue){.frame = 9500, .kind = CUE_STOP, .serial = 0});
    rig_play(&bench->rig, FRAMES);
    assert_true(rig_peak(&bench->rig, 0, 9000) == 0);
    assert_float_equal(bench->rig.out[0][FRAMES - 1], 0.5, 1e-6);
}

static void every_slot_sounds_at_once(void **state)
{
    struct bench *bench = *state;
    for (int slot = 0; slot < VOICE_SLOTS; slot++)
        rig_cue(&bench->rig, wide(&bench->steady, slot, slot, 1.0f / VOICE_SLOTS));
    rig_play(&bench->rig, 1000);
    assert_float_equal(bench->rig.out[0][999], 0.5, 1e-5);
}

static void more_cues_than_the_queue_holds_are_all_on_time(void **state)
{
    struct bench *bench = *state;
    rig_cue(&bench->rig, wide(&bench->steady, 0, 0, 1));
    for (int i = 1; i <= 3 * CUE_QUEUE_MAX; i++)
        rig_cue(&bench->rig, (struct cue){.frame = i / 200 * 200,
                                          .kind = CUE_GAIN,
                                          .gain = (float)i / (3 * CUE_QUEUE_MAX) / 2});
    rig_play(&bench->rig, FRAMES);
    assert_int_equal(mixer_late_cues(bench->rig.mixer), 0);
    assert_float_equal(bench->rig.out[0][FRAMES - 1], 0.25, 1e-6);
}

static void the_limiter_neither_delays_nor_distorts(void **state)
{
    struct bench *bench = *state;
    rig_cue(&bench->rig, wide(&bench->tone, 3333, 0, 1000));
    rig_play(&bench->rig, FRAMES);
    assert_true(rig_peak(&bench->rig, 0, 3333) == 0 && rig_peak(&bench->rig, 0, FRAMES) <= 1);
    for (int i = 3333; i < FRAMES; i++)
        assert_float_equal(bench->rig.out[0][i], 1.96f * bench->tone.channels[0][i - 3333], 0.002);
}

static void the_limiter_lets_go(void **state)
{
    struct bench *bench = *state;
    struct clip bang = {.channels = {bench->steady.channels[0]}, .frames = 10};
    rig_cue(&bench->rig, wide(&bench->steady, 0, 0, 1));
    rig_cue(&bench->rig, wide(&bang, 1000, 1, 5));
    rig_play(&bench->rig, FRAMES);
    assert_true(bench->rig.out[0][2000] < 0.25f && bench->rig.out[0][FRAMES - 1] > 0.46f);
}

static void an_overflowing_clip_leaves_the_output_finite(void **state)
{
    struct bench *bench = *state;
    struct clip huge = tone_new(0.1, FLT_MAX, 500, false);
    struct cue cue = wide(&huge, 100, 0, 16);
    cue.clip.width = 0;
    rig_cue(&bench->rig, cue);
    rig_cue(&bench->rig, wide(&huge, 2000, 1, 1e-10f));
    rig_cue(&bench->rig, wide(&bench->steady, 0, 2, 1));
    rig_play(&bench->rig, FRAMES);
    assert_true(rig_peak(&bench->rig, 0, FRAMES) <= 1);
    assert_true(bench->rig.out[0][FRAMES - 1] > 0.4f);
    tone_clear(&huge);
}

static void a_mute_holds_from_the_first_frame(void **state)
{
    struct bench *bench = *state;
    bench->rig.input = bench->rig.backing = bench->tone.channels[0];
    rig_play(&bench->rig, 500);
    rig_cue(&bench->rig, wide(&bench->steady, 1000, 0, 1));
    rig_cue(&bench->rig, master_at(2400, 0, 0, 0));
    rig_play(&bench->rig, 5000);
    assert_true(rig_peak(&bench->rig, 0, 5500) == 0);
}

static void music_passes_through_undelayed(void **state)
{
    struct bench *bench = *state;
    bench->rig.input = bench->tone.channels[0];
    bench->rig.backing = bench->steady.channels[0];
    rig_cue(&bench->rig, master_at(0, 1, 0.5f, 1));
    rig_play(&bench->rig, FRAMES);
    assert_true(rig_roughness(&bench->rig) < 0.002f);
    for (int i = 2000; i < FRAMES; i++)
        assert_float_equal(bench->rig.out[1][i], 0.5f * bench->tone.channels[0][i] + 0.5f, 1e-6);
}

static void any_input_stays_within_full_scale(void **state)
{
    struct bench *bench = *state;
    static float input[FRAMES];
    const float faults[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -3, 1e-42f};
    for (int i = 0; i < FRAMES; i++)
        input[i] = i % 999 ? 2 * bench->tone.channels[0][i] : faults[i / 999 % COUNT_OF(faults)];
    bench->rig.input = input;
    rig_cue(&bench->rig, master_at(0, 1, 2, 1));
    rig_cue(&bench->rig, wide(&bench->tone, 0, 0, 4));
    rig_play(&bench->rig, FRAMES);
    assert_true(rig_peak(&bench->rig, 0, FRAMES) == 1);
}

static void a_wild_input_is_silence(void **state)
{
    struct bench *bench = *state;
    static float input[FRAMES];
    const float faults[] = {1e30f, -1e30f, 1e4f, NAN};
    for (int i = 0; i < FRAMES; i++)
        input[i] = faults[i % COUNT_OF(faults)];
    bench->rig.input = input;
    rig_cue(&bench->rig, master_at(0, 1, 2, 1));
    rig_play(&bench->rig, FRAMES);
    assert_true(rig_peak(&bench->rig, 0, FRAMES) == 0);
}

/* The last sample of a channel that gets both sides of a tone, or only the right one. */
static float pass_through(float right_sample, bool shares_a_channel)
{
    enum { COUNT = 32 };
    static struct mix_context context;
    struct alignment *alignment = alignment_new(&(struct layout){.channels = 1}, RATE_HZ);
    struct passthrough passthrough;
    float left[COUNT], right[COUNT], out[COUNT];
    context.panner.passthrough_gains[0][0] = shares_a_channel ? 1 : 0;
    context.panner.passthrough_gains[1][0] = 1;
    for (int i = 0; i < COUNT; i++) {
        left[i] = i % 2 ? 0.25f : -0.25f;
        right[i] = i % 2 ? right_sample : -right_sample;
    }
    const struct passthrough_feed feeds[2] = {
        {.samples = (const float *const[]){left, right}, .gain.start = 1}};
    passthrough_init(&passthrough, 1, RATE_HZ);
    for (int done = 0; done < RATE_HZ / 10; done += COUNT) {
        memset(out, 0, sizeof out);
        passthrough_add(&passthrough, &context, feeds, alignment,
                        (struct passthrough_span){.count = COUNT}, (float *const[]){out});
    }
    free(alignment);
    return out[COUNT - 1];
}

static void an_inverted_input_is_turned_over_only_where_it_would_cancel(void **state)
{
    (void)state;
    assert_true(pass_through(0.25f, true) == 0.5f);
    assert_true(pass_through(-0.25f, true) == 0.5f);
    assert_true(pass_through(-0.25f, false) == -0.25f);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_clip_plays_from_its_own_frame_to_its_end),
        TEST(a_crossfade_keeps_its_power),
        TEST(a_late_clip_joins_where_it_should_be),
        TEST(a_cancelled_voice_never_starts),
        TEST(every_slot_sounds_at_once),
        TEST(more_cues_than_the_queue_holds_are_all_on_time),
        TEST(the_limiter_neither_delays_nor_distorts),
        TEST(the_limiter_lets_go),
        TEST(an_overflowing_clip_leaves_the_output_finite),
        TEST(a_mute_holds_from_the_first_frame),
        TEST(music_passes_through_undelayed),
        TEST(any_input_stays_within_full_scale),
        TEST(a_wild_input_is_silence),
        TEST(an_inverted_input_is_turned_over_only_where_it_would_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
