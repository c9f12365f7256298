/* The speakers' trims and delays, and the crossover. */
#include <float.h>

#include "support/mixer_measures.h"

enum { RATE_HZ = 48000, FRAMES = RATE_HZ };

static struct cue speaker_at(int64_t frame, int channel, float gain, int delay_frames)
{
    return (struct cue){
        .frame = frame, .kind = CUE_SPEAKER, .speaker = {channel, gain, delay_frames}};
}

static struct cue crossover_at(int64_t frame, float corner_hz)
{
    struct cue cue = master_at(frame, 1, 1, 0);
    cue.master.crossover_hz = corner_hz;
    return cue;
}

static void trims_and_delays_act_exactly_on_clips_and_music(void **state)
{
    (void)state;
    static const int delays[] = {1, 127, 128, 12000};
    struct clip noise = noise_new(1, FRAMES / 4), music = noise_new(2, FRAMES);
    for (int trial = 0; trial < COUNT_OF(delays); trial++) {
        struct rig rigs[2];
        for (int aligned = 0; aligned < 2; aligned++) {
            struct rig *rig = &rigs[aligned];
            *rig = rig_new(MIX_LAYOUT_STEREO, RATE_HZ, 0, FRAMES);
            rig->input = music.channels[0];
            if (aligned)
                rig_cue(rig, speaker_at(0, 1, 0.5f, delays[trial]));
            rig_cue(rig, master_at(0, 1, 1, 0));
            rig_cue(rig, clip_at(&noise, 1));
            rig_cue(rig, master_at(FRAMES / 2, 1, 0, 0));
            rig_play(rig, FRAMES);
        }
        for (int i = 0; i < FRAMES; i++) {
            assert_true(rigs[1].out[0][i] == rigs[0].out[0][i]);
            assert_true(rigs[1].out[1][i] ==
                        (i < delays[trial] ? 0 : rigs[0].out[1][i - delays[trial]] / 2));
        }
        rig_clear(&rigs[0]);
        rig_clear(&rigs[1]);
    }
    tone_clear(&noise);
    tone_clear(&music);
}

static struct rig cross_over(const char *speakers, int rate_hz, const struct clip *clip)
{
    struct rig rig = rig_of_speakers(MIX_LAYOUT_CUSTOM, speakers, rate_hz, 0, rate_hz);
    rig_cue(&rig, speaker_at(0, 0, 1, 0));
    rig_cue(&rig, crossover_at(0, 80));
    rig_cue(&rig, clip_at(clip, 1));
    rig_play(&rig, rate_hz);
    return rig;
}

static void the_crossover_is_linkwitz_riley_and_adds_up_flat(void **state)
{
    (void)state;
    for (int rate_hz = 12000; rate_hz <= 192000; rate_hz *= 4)
        for (int hz = 20; hz <= 320; hz *= 2) {
            struct clip tone = tone_new((double)hz / rate_hz, 0.2f, rate_hz, false);
            struct rig rig = cross_over("0 lfe off", rate_hz, &tone);
            const int half = rate_hz / 2;
            float *speaker = rig.out[0] + half, *lfe = rig.out[1] + half;
            const double whole_db = energy_db(tone.channels[0], half), ratio = pow(hz / 80.0, 4);
            assert_between(energy_db(lfe, half) - whole_db - 20 * log10(1 / (1 + ratio)), -0.1,
                           0.1);
            assert_between(energy_db(speaker, half) - whole_db - 20 * log10(ratio / (1 + ratio)),
                           -0.1, 0.1);
            for (int i = 0; i < half; i++)
                speaker[i] += lfe[i];
            assert_between(energy_db(speaker, half) - whole_db, -0.01, 0.01);
            assert_true(energy_db(rig.out[2], rate_hz) < -200);
            rig_clear(&rig);
            tone_clear(&tone);
        }
}

static void subwoofers_share_the_bass_of_all_speakers(void **state)
{
    (void)state;
    struct clip tone = tone_new(20.0 / RATE_HZ, 0.2f, FRAMES, false);
    struct rig rig = cross_over("-45 45 lfe -135 135 lfe", RATE_HZ, &tone);
    /* Each of four speakers had half of the amplitude. */
    assert_between(energy_db(rig.out[2] + FRAMES / 2, FRAMES / 2) -
                       energy_db(tone.channels[0], FRAMES / 2),
                   -0.1, 0.1);
    assert_memory_equal(rig.out[2], rig.out[5], FRAMES * sizeof(float));
    rig_clear(&rig);
    tone_clear(&tone);
}

static void the_limiter_sees_trims_and_the_gathered_bass(void **state)
{
    (void)state;
    struct clip tone = tone_new(40.0 / RATE_HZ, 0.9f, FRAMES, false);
    struct rig rig = rig_new(MIX_LAYOUT_7_1_4, RATE_HZ, 0, FRAMES);
    struct cue cue = clip_at(&tone, 1);
    cue.clip.fade_in_frames = cue.clip.fade_out_frames = 2000;
    rig_cue(&rig, speaker_at(0, 3, 4, 100));
    rig_cue(&rig, crossover_at(0, 80));
    rig_cue(&rig, cue);
    rig_play(&rig, FRAMES);
    assert_between(rig_peak(&rig, 0, FRAMES), 0.9, 0.981);
    assert_between(rig_roughness(&rig), 0, 0.01);
    rig_clear(&rig);
    tone_clear(&tone);
}

static void the_crossover_outlives_an_overflow(void **state)
{
    (void)state;
    struct clip tone = tone_new(20.0 / RATE_HZ, 0.2f, FRAMES, false);
    for (int i = 100; i < 110; i++)
        ((float *)tone.channels[0])[i] = INFINITY;
    struct rig rig = cross_over("0 lfe", RATE_HZ, &tone);
    assert_between(rig_peak(&rig, FRAMES / 2, FRAMES), 0.19, 0.21);
    assert_between(rig_peak(&rig, 0, FRAMES), 0, 1);
    rig_clear(&rig);
    tone_clear(&tone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trims_and_delays_act_exactly_on_clips_and_music),
        cmocka_unit_test(the_crossover_is_linkwitz_riley_and_adds_up_flat),
        cmocka_unit_test(subwoofers_share_the_bass_of_all_speakers),
        cmocka_unit_test(the_limiter_sees_trims_and_the_gathered_bass),
        cmocka_unit_test(the_crossover_outlives_an_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
