/* Random scores through the mixer: the same samples at any period, no click, no overload. */
#include <string.h>

#include "base/random.h"
#include "support/mixer_rig.h"

enum { SLOTS = 12, CUES_MAX = 2048, LOW_HZ = 50 };

struct score {
    int rate_hz, frames, count;
    int64_t first_frame;
    struct clip clips[4];      /* mono, stereo, and the same samples for speakers and as AmbiX */
    struct cue cues[CUES_MAX]; /* in order of frames */
};

static struct score score;

static struct cue random_start(struct random *random, bool songs)
{
    struct cue cue = {.kind = CUE_SONG, .song_frames = score.rate_hz / 5};
    if (songs && random_below(random, 3) == 0)
        return cue;
    cue.kind = CUE_CLIP;
    cue.clip = (struct clip_cue){.clip = &score.clips[random_below(random, 4)],
                                 .fade_in_frames = score.rate_hz / 50,
                                 .fade_out_frames = score.rate_hz / 50};
    cue.clip.speed = random_below(random, 4) ? exp2f(random_between(random, -2, 2)) : 1;
    cue.clip.width = random_below(random, 2) ? 0 : random_unit(random);
    cue.clip.decorrelate = random_below(random, 3) == 0;
    cue.clip.loops = random_below(random, 3) == 0;
    if (songs && random_below(random, 5) == 0) {
        cue.clip.generator = POOL_GENERATOR_WIND + random_below(random, POOL_GENERATOR_THUNDER);
        cue.clip.strength = random_unit(random);
        cue.clip.seed = random_bits(random);
    }
    return cue;
}

static struct cue random_master(struct random *random)
{
    struct cue cue = master_at(0, (float)random_below(random, 3) / 2, 0.5f, 1);
    cue.master.reverb_gain = (float)random_below(random, 4) / 4;
    cue.master.reverb_time_s = exp2f(random_between(random, -3, 4));
    cue.master.crossover_hz = (float)random_below(random, 3) * 60;
    return cue;
}

static struct cue random_speaker(struct random *random)
{
    struct cue cue = {.kind = CUE_SPEAKER};
    cue.speaker.channel = random_below(random, 8);
    cue.speaker.gain = random_between(random, 0.5f, 2);
    cue.speaker.delay_frames =
        random_below(random, 2) ? 0 : random_below(random, score.rate_hz / 20);
    return cue;
}

static struct cue random_cue(struct random *random, bool songs)
{
    switch (random_below(random, 14)) {
    case 0:
        return (struct cue){.kind = CUE_STOP, .fade_frames = random_below(random, 4) * 2000};
    case 1:
        return (struct cue){.kind = random_below(random, 2) ? CUE_CANCEL : CUE_STOP};
    case 2:
        return random_master(random);
    case 3:
        return (struct cue){.kind = CUE_GAIN};
    case 4:
    case 5:
        return (struct cue){.kind = CUE_SYLLABLE,
                            .syllable = {.frames = 60 + random_below(random, 400),
                                         .pitch_hz = 2000,
                                         .ramps = {{0.3f}, {0.6f}, {1}},
                                         .gain = 1,
                                         .attack = 0.2f,
                                         .release = 0.2f}};
    case 6:
    case 7:
    case 8:
        return random_start(random, songs);
    case 9:
        return random_speaker(random);
    case 10:
        return (struct cue){.kind = CUE_SEND};
    default:
        return (struct cue){.kind = CUE_MOVE};
    }
}

/* Voices leap about, are stopped twice over, and have their slots taken while they sound. */
static void compose(uint32_t seed, int rate_hz, float loudest, bool songs)
{
    struct random random = random_stream(seed, "score");
    uint32_t serials[SLOTS] = {0};
    score.rate_hz = rate_hz;
    score.frames = rate_hz / 2;
    score.first_frame = (int64_t)(random_bits(&random) >> 24);
    for (int i = 0; i < 2; i++) {
        score.clips[i] = tone_new((double)LOW_HZ / rate_hz, 1, rate_hz / 6, i);
        score.clips[i].loop_end_frame = 3 * rate_hz / LOW_HZ;
        const float *samples = score.clips[i].channels[0];
        score.clips[2 + i] = (struct clip){.channels = {samples, samples, samples, samples},
                                           .frames = score.clips[i].frames,
                                           .loop_end_frame = score.clips[i].loop_end_frame,
                                           .form = i ? CLIP_AMBIX : CLIP_SPEAKERS,
                                           .azimuths_degrees = {-45, 45, CLIP_LFE_DEGREES, 135}};
    }
    score.cues[0] = master_at(score.first_frame, 1, 0.5f, 1);
    score.count = 1;
    for (int frame = 0; frame < score.frames; frame += random_below(&random, rate_hz / 200)) {
        struct cue cue = random_cue(&random, songs);
        cue.frame = score.first_frame + frame;
        cue.voice_index = random_below(&random, SLOTS);
        cue.serial = serials[cue.voice_index] += cue.kind == CUE_CLIP || cue.kind == CUE_SONG;
        cue.gain = loudest * random_unit(&random);
        cue.send = random_unit(&random);
        const float reach_m = random_below(&random, 4) ? 6 : random_below(&random, 2) * 500.0f;
        for (int axis = 0; axis < 3; axis++)
            cue.place[axis] = random_between(&random, -reach_m, reach_m);
        score.cues[score.count++] = cue;
    }
}

static void forget_score(void)
{
    for (int i = 0; i < 2; i++)
        tone_clear(&score.clips[i]);
}

/* Each cue is sent just as it comes within `lead` frames of the end of a period. */
static struct rig perform(enum MIX_LAYOUT kind, int period, int lead, const float *music)
{
    struct rig rig = rig_new(kind, score.rate_hz, score.first_frame, score.frames);
    rig.input = rig.backing = music;
    rig_cue(&rig, score.cues[0]);
    for (int sent = 1; rig.played < score.frames;) {
        const int frames = MIN(period, score.frames - rig.played);
        const int64_t horizon = score.first_frame + rig.played + frames + lead;
        for (; sent < score.count && score.cues[sent].frame < horizon; sent++)
            rig_cue(&rig, score.cues[sent]);
        rig_play(&rig, frames);
    }
    return rig;
}

static void the_period_changes_no_sample(void **state)
{
    (void)state;
    static const int rates[] = {48000, 44100, 8000, 192000, 22050};
    static const int periods[] = {1, 37, 128, 1000, 9000};
    for (uint32_t seed = 0; seed < 18; seed++) {
        const enum MIX_LAYOUT kind = seed % (MIX_LAYOUT_CUSTOM + 1);
        const int rate_hz = rates[seed % COUNT_OF(rates)];
        compose(seed, rate_hz, seed % 2 ? 8 : 0.3f, true);
        struct clip tone = tone_new(0.01, 0.9f, score.frames, false);
        const float *music = seed % 4 < 2 ? tone.channels[0] : NULL;
        struct rig whole = perform(kind, score.frames, score.frames, music);
        const float peak = rig_peak(&whole, 0, score.frames);
        if (peak < 0.01f || peak > 1)
            fail_msg("seed %u: the peak is %g", seed, peak);
        for (int i = 0; i < COUNT_OF(periods); i++) {
            struct rig split = perform(kind, periods[i], rate_hz * MIXER_AHEAD_MS / 1000, music);
            assert_int_equal(mixer_late_cues(split.mixer), 0);
            for (int channel = 0; channel < whole.layout.channels; channel++)
                if (memcmp((const void *)whole.out[channel], (const void *)split.out[channel],
                           score.frames * sizeof(float)) != 0)
                    fail_msg("seed %u: period %d differs", seed, periods[i]);
            rig_clear(&split);
        }
        rig_clear(&whole);
        tone_clear(&tone);
        forget_score();
    }
}

/* On time, under the limiter, and with every cue 20 ms late. The bound is a hundredth of a cut. */
static void nothing_clicks(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 108; seed++) {
        const bool late = seed / 9 % 2, loud = seed / 18 % 2;
        compose(seed, 48000, loud ? 4 : 0.2f, false);
        struct rig rig = perform(seed % (MIX_LAYOUT_CUSTOM + 1), 128, late ? -960 : 2400, NULL);
        const float roughness = rig_roughness(&rig) / rig_peak(&rig, 0, rig.played);
        if (!(roughness < 0.01f))
            fail_msg("seed %u: a step of %g of the peak", seed, roughness);
        assert_true(late == (mixer_late_cues(rig.mixer) > 0));
        rig_clear(&rig);
        forget_score();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_period_changes_no_sample),
                                       cmocka_unit_test(nothing_clicks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
