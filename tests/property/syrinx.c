/* The bird's voice, on the syllables of real songs: against a plain reference, in both instruction
 * sets, and however the calls are split. */
#include "support/unit.h"

#include <string.h>

#include "base/numbers.h"
#include "engine/birds/song.h"
#include "mixer/syrinx.h"

enum { RATE_HZ = 48000, FRAMES_MAX = 6 * RATE_HZ, SEEDS = 48, KNOT_FRAMES = 8 };

struct buffers {
    float recording[2 * GRAIN_FRAMES_MAX], first[FRAMES_MAX], second[FRAMES_MAX];
};

/* A syllable of some song; every third one is made of a grain. */
static struct syllable some_syllable(uint32_t seed, float *recording)
{
    struct species species;
    struct song song;
    struct utterance utterance;
    species_init(&species, seed, (int)seed % FAMILY_COUNT);
    const struct song_request request = {
        .key = seed, .strangeness = seed % 5 == 0, .limit_s = 6, .rate_hz = RATE_HZ};
    song_init(&song, &species, &request);
    for (uint32_t i = 0; i <= seed % 7 * 2; i++)
        song_next(&song, &utterance);
    if (seed % 3 == 0) {
        for (int i = 0; i < 2 * GRAIN_FRAMES_MAX; i++)
            recording[i] = 0.1f * sinf(2 * PI_F * i / 20) + 0.05f * sinf(2 * PI_F * i / 12) + 0.3f;
        utterance.syllable.grain = (struct grain){recording, 240, 12};
    }
    return utterance.syllable;
}

static double unit_clamp(double value)
{
    return fmin(fmax(value, 0), 1);
}

static double ease(double share)
{
    share = unit_clamp(share);
    return share * share * (3 - 2 * share);
}

static double noise(uint32_t seed, double position)
{
    double corners[2];
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t bits = (seed + (uint32_t)position + i) * 0x9e3779b1U;
        corners[i] = ((bits ^ bits >> 15) * 0x85ebca6bU) / 0x1p32;
    }
    return corners[0] + (corners[1] - corners[0]) * ease(position - floor(position));
}

struct knot {
    double step, gain;
};

static struct knot reference_knot(const struct syllable *s, int frame)
{
    const double t = (double)frame / RATE_HZ, share = unit_clamp((double)frame / s->frames);
    const double sway = sin(2 * M_PI * s->sway.rate_hz * t);
    const double angle =
        s->flutter.rate_hz * (2 * M_PI * t * (1 + s->flutter.quickening * share / 2) +
                              s->sway.pull * sway / s->sway.rate_hz);
    const double flutter = sin(angle + s->flutter.skew * sin(angle));
    double octaves =
        sway * s->sway.octaves +
        flutter * (s->flutter.octaves[0] * (1 - share) + s->flutter.octaves[1] * share) +
        s->waver.octaves * (2 * noise(s->noise_seed + 0x33330000U, s->waver.rate_hz * t) - 1) +
        s->roughness * 0.24 * (noise(s->noise_seed, 700 * t) - 0.5);
    for (int i = 0; i < SYLLABLE_RAMPS; i++) {
        const double from = i ? s->ramps[i - 1].until : 0;
        const double along = unit_clamp((share - from) / (s->ramps[i].until - from));
        octaves += s->ramps[i].octaves * along * (1 + s->ramps[i].bend * (1 - along));
    }
    const double grit = noise(s->noise_seed + 0x55550000U, s->rasp.rate_hz * t);
    return (struct knot){s->pitch_hz * exp2(octaves) / RATE_HZ,
                         s->gain * ease(share / s->attack) * ease((1 - share) / s->release) *
                             (1 - s->flutter.tremolo * (1 - flutter) / 2) *
                             (1 - 2 * s->rasp.depth * grit * grit) *
                             (1 - s->roughness * 0.9 * noise(~s->noise_seed, 700 * t))};
}

static double partial(double ratio, double phase, double step)
{
    return cos(2 * M_PI * ratio * phase) * unit_clamp((0.44 - ratio * step) / 0.08);
}

static double spline(const struct grain_loop *loop, double position)
{
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        const double away = fabs(position - floor(position) + 1 - i);
        const double weight = (pow(2 - away, 3) - 4 * pow(fmax(1 - away, 0), 3)) / 6;
        sum += weight * loop->samples[((int64_t)position + i) % loop->frames];
    }
    return sum;
}

/* One frame after another, in double precision, with the C library's functions. */
static void reference_sing(const struct syrinx *started, float *out)
{
    const struct syllable *s = &started->syllable;
    struct knot from = {0}, to = reference_knot(s, 0);
    double phase = 0;
    for (int frame = 0; frame < s->frames; frame++) {
        if (frame % KNOT_FRAMES == 0) {
            from = to;
            to = reference_knot(s, frame + KNOT_FRAMES);
        }
        const double along = (double)(frame % KNOT_FRAMES) / KNOT_FRAMES;
        const double step = from.step + (to.step - from.step) * along;
        double sum = s->second_gain * partial(s->second_ratio, phase, step), peak = s->second_gain;
        if (s->grain.samples) {
            sum += spline(&started->loop, phase * s->grain.frames / s->grain.cycles);
            peak += 1;
        }
        for (int n = 0; n < 10 && !s->grain.samples && pow(s->brightness, n) >= 0.002; n++) {
            const double level = pow(s->brightness, n) + (n == 1 ? s->twang : 0);
            sum += level * partial(n + 1, phase, step);
            peak += level;
        }
        out[frame] = (float)(sum / peak * (from.gain + (to.gain - from.gain) * along));
        phase += step + (to.step - from.step) / KNOT_FRAMES / 2;
    }
}

static void sing_whole(const struct syllable *syllable, bool portable, float *out)
{
    struct syrinx syrinx;
    syrinx_start(&syrinx, syllable, RATE_HZ);
    syrinx.wide &= !portable;
    assert_int_equal(syrinx_sing(&syrinx, out, FRAMES_MAX), syllable->frames);
    assert_int_equal(syrinx_sing(&syrinx, out, FRAMES_MAX), 0);
}

static void matches_the_reference(void **state)
{
    struct buffers *buffers = *state;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const struct syllable syllable = some_syllable(seed, buffers->recording);
        struct syrinx started;
        syrinx_start(&started, &syllable, RATE_HZ);
        reference_sing(&started, buffers->first);
        sing_whole(&syllable, false, buffers->second);
        double power = 0, error = 0;
        for (int i = 0; i < syllable.frames; i++) {
            power += pow(buffers->first[i], 2);
            error += pow(buffers->first[i] - buffers->second[i], 2);
        }
        if (!(error < 1e-4 * power))
            fail_msg("seed %u: the error is %.1f dB", seed, 10 * log10(error / power));
    }
}

static void both_instruction_sets_give_the_same_bytes(void **state)
{
    struct buffers *buffers = *state;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const struct syllable syllable = some_syllable(seed, buffers->recording);
        sing_whole(&syllable, false, buffers->first);
        sing_whole(&syllable, true, buffers->second);
        if (memcmp(buffers->first, buffers->second, syllable.frames * sizeof(float)) != 0)
            fail_msg("seed %u", seed);
    }
}

static void splitting_the_calls_changes_nothing(void **state)
{
    struct buffers *buffers = *state;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const struct syllable syllable = some_syllable(seed, buffers->recording);
        struct random random = random_stream(seed, "splits");
        struct syrinx syrinx;
        sing_whole(&syllable, false, buffers->first);
        syrinx_start(&syrinx, &syllable, RATE_HZ);
        for (int done = 0; done < syllable.frames;)
            done += syrinx_sing(&syrinx, buffers->second + done, random_below(&random, 300));
        if (memcmp(buffers->first, buffers->second, syllable.frames * sizeof(float)) != 0)
            fail_msg("seed %u", seed);
    }
}

static void fades_at_both_ends_and_stays_below_its_gain(void **state)
{
    struct buffers *buffers = *state;
    for (uint32_t seed = 0; seed < 8 * SEEDS; seed++) {
        const struct syllable syllable = some_syllable(seed, buffers->recording);
        const float *out = buffers->first;
        sing_whole(&syllable, false, buffers->first);
        float peak = 0;
        for (int i = 0; i < syllable.frames; i++)
            peak = MAX(peak, fabsf(out[i]));
        const float edge = MAX(fabsf(out[0]), fabsf(out[syllable.frames - 1]));
        if (!(peak <= syllable.gain * 1.001f && peak > 0.1f * syllable.gain && edge < 0.01f * peak))
            fail_msg("seed %u: peak %g of %g, and %g at an end", seed, peak, syllable.gain, edge);
    }
}

/* The level of one frequency, under a Hann window. */
static double level_at(const float *samples, int frames, double hz)
{
    double real = 0, imaginary = 0;
    for (int i = 0; i < frames; i++) {
        const double windowed = samples[i] * pow(sin(M_PI * i / frames), 2);
        real += windowed * cos(2 * M_PI * hz * i / RATE_HZ);
        imaginary += windowed * sin(2 * M_PI * hz * i / RATE_HZ);
    }
    return hypot(real, imaginary);
}

/* Holds a bright note, and listens where each harmonic past half the rate would fold to. */
static void harmonics_do_not_fold_over(void **state)
{
    enum { FRAMES = 8192, PERIOD = 24 };
    static const float pitches_hz[] = {3109, 5303, 7457, 11117};
    struct buffers *buffers = *state;
    for (int i = 0; i < 2 * GRAIN_FRAMES_MAX; i++)
        buffers->recording[i] = (float)(i % PERIOD) / PERIOD;
    for (int test = 0; test < 2 * COUNT_OF(pitches_hz) - 1; test++) {
        const float hz = pitches_hz[test / 2];
        const struct syllable note = {
            .frames = FRAMES,
            .pitch_hz = hz,
            .gain = 1,
            .attack = 0.01f,
            .release = 0.01f,
            .brightness = 0.8f,
            .grain = {test % 2 ? buffers->recording : NULL, 10 * PERIOD, 10}};
        sing_whole(&note, false, buffers->first);
        const double wanted = level_at(buffers->first, FRAMES, hz);
        for (int n = (int)(RATE_HZ / 2.0 / hz) + 1; n <= PERIOD; n++) {
            const double db = 20 * log10(level_at(buffers->first, FRAMES, n * (double)hz) / wanted);
            if (!(db < -55))
                fail_msg("%s at %g Hz: harmonic %d at %.1f dB", test % 2 ? "grain" : "oscillator",
                         hz, n, db);
        }
    }
}

static void a_silent_grain_stays_silent(void **state)
{
    struct buffers *buffers = *state;
    struct syllable syllable = some_syllable(3, buffers->recording);
    syllable.second_gain = 0;
    memset(buffers->recording, 0, sizeof buffers->recording);
    sing_whole(&syllable, false, buffers->first);
    for (int i = 0; i < syllable.frames; i++)
        assert_true(buffers->first[i] == 0);
}

static int make_buffers(void **state)
{
    *state = test_calloc(1, sizeof(struct buffers));
    return 0;
}

static int free_buffers(void **state)
{
    test_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_reference),
        cmocka_unit_test(both_instruction_sets_give_the_same_bytes),
        cmocka_unit_test(splitting_the_calls_changes_nothing),
        cmocka_unit_test(fades_at_both_ends_and_stays_below_its_gain),
        cmocka_unit_test(harmonics_do_not_fold_over),
        cmocka_unit_test(a_silent_grain_stays_silent),
    };
    return cmocka_run_group_tests(tests, make_buffers, free_buffers);
}
