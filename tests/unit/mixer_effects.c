/* The reverb and the decorrelator, measured at the mixer's outputs. */
#include <float.h>

#include "support/mixer_measures.h"

enum { RATE_HZ = 48000, BURST_FRAMES = RATE_HZ / 100, TAIL_FRAME = RATE_HZ * 3 / 200 };

static const char ring_of_24[] =
    "0 15 30 45 60 75 90 105 120 135 150 165 180 195 210 225 240 255 270 285 300 315 330 345";

static struct clip burst, noise, other_noise;

static int set_up(void **state)
{
    (void)state;
    burst = noise_new(1, BURST_FRAMES);
    noise = noise_new(2, RATE_HZ);
    other_noise = noise_new(3, RATE_HZ);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    tone_clear(&burst);
    tone_clear(&noise);
    tone_clear(&other_noise);
    return 0;
}

static struct cue reverb_at(int64_t frame, float gain, float time_s)
{
    struct cue cue = master_at(frame, 1, 0, 0);
    cue.master.reverb_gain = gain;
    cue.master.reverb_time_s = time_s;
    return cue;
}

static struct cue sent(const struct clip *clip, float distance_m)
{
    struct cue cue = clip_at(clip, 0);
    cue.send = 1;
    cue.place[AXIS_AHEAD] = distance_m;
    return cue;
}

static struct rig play(enum MIX_LAYOUT kind, struct cue master, struct cue sound, int frames)
{
    struct rig rig = rig_of_speakers(kind, ring_of_24, RATE_HZ, 0, frames);
    rig_cue(&rig, master);
    rig_cue(&rig, sound);
    rig_play(&rig, frames);
    return rig;
}

static double wetness_db(const struct rig *rig)
{
    return rig_energy_db(rig, TAIL_FRAME, rig->played) - rig_energy_db(rig, 0, TAIL_FRAME);
}

static void the_tail_takes_its_time_and_keeps_its_level_at_every_rate(void **state)
{
    (void)state;
    static const int rates[] = {8000, 44100, 96000, 192000};
    static const float times_s[] = {0.6f, 1.5f, 4};
    for (int trial = 0; trial < COUNT_OF(rates) * COUNT_OF(times_s); trial++) {
        const int rate_hz = rates[trial / 3], third = (int)(times_s[trial % 3] * rate_hz / 3);
        struct clip chirp = tone_new(0, 0, rate_hz / 100, false);
        for (int i = 0; i < chirp.frames; i++) {
            const double share = (double)i / (double)chirp.frames;
            ((float *)chirp.channels[0])[i] =
                (float)(0.3 * sin(M_PI * share) * sin(2 * M_PI * (2 + 6 * share) * share));
        }
        struct rig rig = rig_new(MIX_LAYOUT_QUAD, rate_hz, 0, 3 * third);
        rig_cue(&rig, reverb_at(0, 0.25f, times_s[trial % 3]));
        rig_cue(&rig, sent(&chirp, 1));
        rig_play(&rig, 3 * third);
        const int tail = rate_hz * 3 / 200;
        assert_between(rig_energy_db(&rig, third, 2 * third) -
                           rig_energy_db(&rig, 2 * third, 3 * third),
                       18, 22);
        assert_between(rig_energy_db(&rig, tail, 3 * third) - rig_energy_db(&rig, 0, tail), -13.5,
                       -10.5);
        rig_clear(&rig);
        tone_clear(&chirp);
    }
}

static void treble_dies_sooner(void **state)
{
    (void)state;
    struct clip high = tone_new(8000.0 / RATE_HZ, 0.3f, BURST_FRAMES, false);
    struct cue cue = sent(&high, 1);
    cue.clip.fade_in_frames = cue.clip.fade_out_frames = BURST_FRAMES / 2;
    struct rig rig = play(MIX_LAYOUT_QUAD, reverb_at(0, 1, 3), cue, RATE_HZ);
    /* In this time the bass falls by 8 dB. */
    const int span = RATE_HZ * 2 / 5, first = RATE_HZ / 5;
    assert_between(rig_energy_db(&rig, first, first + span) -
                       rig_energy_db(&rig, first + span, first + 2 * span),
                   12, 18);
    rig_clear(&rig);
    tone_clear(&high);
}

static void the_tail_is_even_and_unlike_in_the_speakers_of_every_layout(void **state)
{
    (void)state;
    for (enum MIX_LAYOUT kind = 0; kind <= MIX_LAYOUT_CUSTOM; kind++) {
        if (kind == MIX_LAYOUT_AMBIX || kind == MIX_LAYOUT_BINAURAL)
            continue;
        struct rig rig = play(kind, reverb_at(0, 1, 1.2f), sent(&burst, 1), RATE_HZ);
        assert_between(rig_likeness(&rig, TAIL_FRAME), 0, 0.3);
        assert_between(rig_unevenness_db(&rig, TAIL_FRAME), 0, 2);
        assert_between(wetness_db(&rig), -1.5, 1);
        for (int channel = 0; channel < rig.layout.channels; channel++)
            assert_true(rig_is_speaker(&rig, channel) ||
                        energy_db(rig.out[channel], RATE_HZ) < -200);
        rig_clear(&rig);
    }
}

/* With SN3D weights, each direction has a third of W's power. */
static void assert_diffuse_ambix(const struct rig *rig, int from)
{
    const int count = rig->played - from;
    assert_between(rig_likeness(rig, from), 0, 0.2);
    for (int channel = 1; channel < 4; channel++)
        assert_between(energy_db(rig->out[channel] + from, count) -
                           energy_db(rig->out[0] + from, count),
                       -4.8 - 1, -4.8 + 1);
}

static void the_tail_is_a_diffuse_field_in_ambix(void **state)
{
    (void)state;
    struct rig rig = play(MIX_LAYOUT_AMBIX, reverb_at(0, 1, 1.2f), sent(&burst, 1), RATE_HZ);
    assert_diffuse_ambix(&rig, TAIL_FRAME);
    assert_between(energy_db(rig.out[0] + TAIL_FRAME, RATE_HZ - TAIL_FRAME) -
                       energy_db(rig.out[0], TAIL_FRAME),
                   -1.5, 1);
    rig_clear(&rig);
}

static double likeness_of_ears(double hz)
{
    const int frames = (int)(4 * RATE_HZ / hz);
    struct clip tone = tone_new(hz / RATE_HZ, 0.1f, frames, false);
    struct cue cue = sent(&tone, 1);
    cue.clip.fade_in_frames = cue.clip.fade_out_frames = frames / 2;
    struct rig rig = play(MIX_LAYOUT_BINAURAL, reverb_at(0, 1, 2), cue, RATE_HZ);
    const double likeness = rig_likeness(&rig, RATE_HZ / 10);
    assert_between(rig_unevenness_db(&rig, RATE_HZ / 10), 0, 2);
    rig_clear(&rig);
    tone_clear(&tone);
    return likeness;
}

static void ears_share_the_bass_of_the_tail_and_not_its_treble(void **state)
{
    (void)state;
    assert_between(likeness_of_ears(100), 0.8, 1);
    assert_between(likeness_of_ears(3000), 0, 0.2);
}

static void a_far_sound_is_wetter_and_a_send_scales_its_tail(void **state)
{
    (void)state;
    double wetness[3];
    for (int i = 0; i < 3; i++) {
        struct cue cue = sent(&burst, i ? 64 : 1);
        cue.send = i < 2 ? 1 : 0.1f;
        struct rig rig = play(MIX_LAYOUT_STEREO, reverb_at(0, 0.25f, 1), cue, RATE_HZ);
        wetness[i] = wetness_db(&rig);
        rig_clear(&rig);
    }
    assert_between(wetness[1] - wetness[0], 8.5, 10);
    assert_between(wetness[2] - wetness[1], -20.01, -19.99);
}

static void with_no_send_or_no_reverb_the_sound_is_dry(void **state)
{
    (void)state;
    struct cue unsent = sent(&burst, 5);
    unsent.send = 0;
    struct rig off = play(MIX_LAYOUT_QUAD, reverb_at(0, 0, 1), sent(&burst, 5), RATE_HZ / 4);
    struct rig dry = play(MIX_LAYOUT_QUAD, reverb_at(0, 1, 1), unsent, RATE_HZ / 4);
    assert_true(rig_difference(&off, &dry) == 0);
    assert_true(rig_peak(&off, 0, TAIL_FRAME) > 0 && rig_peak(&off, TAIL_FRAME, off.played) == 0);
    rig_clear(&off);
    rig_clear(&dry);
}

static void a_fader_takes_its_own_tails_along_at_once(void **state)
{
    (void)state;
    const int pulled = RATE_HZ / 4, gone = pulled + RATE_HZ * (CUE_RAMP_MS + 3) / 1000;
    for (enum stem stem = STEM_CLIPS; stem <= STEM_BIRDS; stem++) {
        struct cue wide = sent(&noise, 0), fader = reverb_at(pulled, 1, 5);
        wide.clip.width = 1;
        wide.clip.decorrelate = true;
        fader.master.gains[stem] = 0;
        struct rig rig = rig_new(MIX_LAYOUT_QUAD, RATE_HZ, 0, RATE_HZ / 2);
        rig_cue(&rig, reverb_at(0, 1, 5));
        rig_cue(&rig, wide);
        rig_cue(&rig, fader);
        rig_play(&rig, RATE_HZ / 2);
        assert_true((rig_peak(&rig, gone, rig.played) == 0) == (stem == STEM_CLIPS));
        rig_clear(&rig);
    }
}

static void tails_end_in_true_silence_long_before_numbers_get_denormal(void **state)
{
    (void)state;
    struct cue cue = sent(&burst, 0);
    cue.clip.decorrelate = true;
    struct rig rig = play(MIX_LAYOUT_STEREO, reverb_at(0, 1, 0.4f), cue, 2 * RATE_HZ);
    int end = rig.played;
    while (rig.out[0][end - 1] == 0)
        end--;
    assert_between(end, 0.6 * RATE_HZ, 1.2 * RATE_HZ);
    assert_between(rig_peak(&rig, end - 100, end), 1e-12, 1e-7);
    rig_clear(&rig);
}

static void an_overflow_does_not_stay_in_the_effects(void **state)
{
    (void)state;
    struct clip wild = tone_new(0.01, FLT_MAX, BURST_FRAMES, false);
    for (int trial = 0; trial < 2; trial++) {
        struct cue cue = sent(&wild, 0), later = sent(&burst, 0);
        cue.gain = trial ? 100 : 0.001f;
        cue.clip.decorrelate = true;
        later.frame = 4 * RATE_HZ;
        later.serial = 1;
        struct rig rig = rig_new(MIX_LAYOUT_STEREO, RATE_HZ, 0, 5 * RATE_HZ);
        rig_cue(&rig, reverb_at(0, 1, 0.5f));
        rig_cue(&rig, cue);
        rig_cue(&rig, later);
        rig_play(&rig, 5 * RATE_HZ);
        assert_between(rig_peak(&rig, 0, rig.played), 0, 1);
        assert_between(rig_energy_db(&rig, 4 * RATE_HZ + TAIL_FRAME, rig.played) -
                           energy_db(burst.channels[0], BURST_FRAMES),
                       -2, 1);
        rig_clear(&rig);
    }
    tone_clear(&wild);
}

static void a_leap_of_the_time_makes_no_swell(void **state)
{
    (void)state;
    const int leap = RATE_HZ / 2, span = RATE_HZ / 20;
    for (int trial = 0; trial < 2; trial++) {
        struct rig rig = rig_new(MIX_LAYOUT_QUAD, RATE_HZ, 0, RATE_HZ);
        rig_cue(&rig, reverb_at(0, 1, trial ? 0.1f : 30));
        rig_cue(&rig, sent(&noise, 1));
        rig_cue(&rig, reverb_at(leap, 1, trial ? 30 : 0.1f));
        rig_play(&rig, RATE_HZ);
        /* The rear speakers have only the tail, which is to have a quarter of the power each. */
        for (int from = leap; from < RATE_HZ; from += span)
            assert_between(energy_db(rig.out[2] + from, span) -
                               energy_db(noise.channels[0] + from, span),
                           -30, -6 + 2);
        rig_clear(&rig);
    }
}

static struct rig play_decorrelated(enum MIX_LAYOUT kind, const float *left, const float *right)
{
    const struct clip clip = {.channels = {left, right}, .frames = RATE_HZ};
    struct cue cue = clip_at(&clip, 1);
    cue.clip.decorrelate = true;
    return play(kind, master_at(0, 1, 0, 0), cue, RATE_HZ);
}

static void a_decorrelated_sound_is_even_and_unlike_in_every_layout(void **state)
{
    (void)state;
    const float *const rights[] = {NULL, noise.channels[0], other_noise.channels[0]};
    for (enum MIX_LAYOUT kind = 0; kind <= MIX_LAYOUT_CUSTOM; kind++)
        for (int i = 0; i < COUNT_OF(rights); i++) {
            struct rig rig = play_decorrelated(kind, noise.channels[0], rights[i]);
            const double wanted_db = energy_db(noise.channels[0], RATE_HZ) + (rights[i] ? 3 : 0);
            if (kind == MIX_LAYOUT_AMBIX) {
                assert_diffuse_ambix(&rig, 0);
                assert_between(energy_db(rig.out[0], RATE_HZ) - wanted_db, -1, 1);
            } else {
                assert_between(rig_likeness(&rig, 0), 0, 0.3);
                assert_between(rig_unevenness_db(&rig, 0), 0, 1);
                assert_between(rig_energy_db(&rig, 0, RATE_HZ) - wanted_db, -0.5, 0.5);
            }
            rig_clear(&rig);
        }
}

static void a_decorrelated_stereo_clip_keeps_its_sides(void **state)
{
    (void)state;
    struct clip silence = tone_new(0, 0, RATE_HZ, false);
    struct rig rig = play_decorrelated(MIX_LAYOUT_QUAD, noise.channels[0], silence.channels[0]);
    for (int channel = 0; channel < 4; channel++)
        assert_true((energy_db(rig.out[channel], RATE_HZ) > 0) == (channel % 2 == 0));
    rig_clear(&rig);
    tone_clear(&silence);
}

static void decorrelating_leaves_the_level_of_every_tone(void **state)
{
    (void)state;
    for (int hz = 50; hz < 20000; hz = hz * 3 + 10) {
        struct clip tone = tone_new((double)hz / RATE_HZ, 0.2f, RATE_HZ, false);
        struct rig rig = play_decorrelated(MIX_LAYOUT_RING8, tone.channels[0], NULL);
        assert_between(rig_unevenness_db(&rig, RATE_HZ / 2), 0, 0.01);
        rig_clear(&rig);
        tone_clear(&tone);
    }
}

/* A voice that is told again and again to go where it is never counts as resting. */
static void a_resting_voice_sounds_like_one_on_the_general_path(void **state)
{
    (void)state;
    for (enum MIX_LAYOUT kind = 0; kind <= MIX_LAYOUT_CUSTOM; kind++) {
        struct cue cue = sent(&noise, 30);
        cue.place[AXIS_RIGHT] = 9;
        cue.gain = 0.7f;
        cue.send = kind % 2 ? 0.5f : 0;
        struct cue master = reverb_at(0, 1, 1);
        master.master.gains[STEM_CLIPS] = 0.8f;
        struct rig resting = play(kind, master, cue, RATE_HZ / 4);
        struct rig moving = rig_of_speakers(kind, ring_of_24, RATE_HZ, 0, RATE_HZ / 4);
        rig_cue(&moving, master);
        rig_cue(&moving, cue);
        for (cue.kind = CUE_MOVE; cue.frame < RATE_HZ / 4; cue.frame += 500)
            rig_cue(&moving, cue);
        rig_play(&moving, RATE_HZ / 4);
        assert_between(rig_difference(&resting, &moving) / rig_peak(&moving, 0, moving.played), 0,
                       1e-5);
        rig_clear(&resting);
        rig_clear(&moving);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tail_takes_its_time_and_keeps_its_level_at_every_rate),
        cmocka_unit_test(treble_dies_sooner),
        cmocka_unit_test(the_tail_is_even_and_unlike_in_the_speakers_of_every_layout),
        cmocka_unit_test(the_tail_is_a_diffuse_field_in_ambix),
        cmocka_unit_test(ears_share_the_bass_of_the_tail_and_not_its_treble),
        cmocka_unit_test(a_far_sound_is_wetter_and_a_send_scales_its_tail),
        cmocka_unit_test(with_no_send_or_no_reverb_the_sound_is_dry),
        cmocka_unit_test(a_fader_takes_its_own_tails_along_at_once),
        cmocka_unit_test(tails_end_in_true_silence_long_before_numbers_get_denormal),
        cmocka_unit_test(an_overflow_does_not_stay_in_the_effects),
        cmocka_unit_test(a_leap_of_the_time_makes_no_swell),
        cmocka_unit_test(a_decorrelated_sound_is_even_and_unlike_in_every_layout),
        cmocka_unit_test(a_decorrelated_stereo_clip_keeps_its_sides),
        cmocka_unit_test(decorrelating_leaves_the_level_of_every_tone),
        cmocka_unit_test(a_resting_voice_sounds_like_one_on_the_general_path),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
