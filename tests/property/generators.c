/* What holds for every generator: its level, its smoothness, and that its samples follow from its
 * seed alone. tests/render/test_generator_sound.py has the character of each. */
#include "support/unit.h"

#include <string.h>

#include "base/cpu.h"
#include "base/numbers.h"
#include "base/random.h"
#include "mixer/generators/generator.h"

enum { RATE_HZ = 48000, FRAMES = GENERATOR_FRAMES_MAX };
enum { FIRST_KIND = POOL_GENERATOR_WIND, LAST_KIND = POOL_GENERATOR_THUNDER };

struct room {
    _Alignas(64) unsigned char bytes[GENERATOR_BYTES_MAX];
};

struct level {
    double db;
    float peak;
};

static struct generator *start(struct room *room, int kind, int seed, float strength, int rate_hz)
{
    struct generator *generator = (void *)room->bytes;
    generator_start(generator, (enum POOL_GENERATOR)kind, (uint64_t)seed, strength, rate_hz);
    return generator;
}

static struct level listen(struct generator *generator, float strength, float pitch, double frames)
{
    float left[FRAMES], right[FRAMES], peak = 0;
    double energy = 0;
    for (int done = 0; done < frames; done += FRAMES) {
        generator_run(generator, strength, pitch, left, right, FRAMES);
        for (int i = 0; i < FRAMES; i++) {
            energy += left[i] * left[i] + right[i] * right[i];
            peak = MAX(peak, MAX(fabsf(left[i]), fabsf(right[i])));
        }
    }
    assert_true(isfinite(energy));
    return (struct level){10 * log10(energy / 2 / frames + 1e-30), peak};
}

/* Over the first six seconds of several seeds, which for thunder are those of a roll. */
static struct level typical_level(int kind, float strength, int rate_hz)
{
    enum { SEEDS = 6 };
    struct level typical = {0};
    for (int seed = 0; seed < SEEDS; seed++) {
        struct room room;
        const struct level level =
            listen(start(&room, kind, seed, strength, rate_hz), strength, 1, 6.0 * rate_hz);
        typical.db += level.db / SEEDS;
        typical.peak = MAX(typical.peak, level.peak);
    }
    return typical;
}

static void splitting_the_calls_changes_nothing(void **state)
{
    (void)state;
    enum { LENGTH = 100 * FRAMES };
    static float whole[2][LENGTH], split[2][LENGTH];
    for (int kind = FIRST_KIND; kind <= LAST_KIND; kind++) {
        struct room room;
        struct random random = {.key = kind};
        struct generator *generator = start(&room, kind, 1, 0.2f, RATE_HZ);
        for (int done = 0; done < LENGTH; done += FRAMES)
            generator_run(generator, 0.9f, 1, whole[0] + done, whole[1] + done, FRAMES);
        generator = start(&room, kind, 1, 0.2f, RATE_HZ);
        for (int done = 0, count; done < LENGTH; done += count) {
            count = GENERATOR_BLOCK * (1 + random_below(&random, FRAMES / GENERATOR_BLOCK));
            count = MIN(count, LENGTH - done);
            generator_run(generator, 0.9f, 1, split[0] + done, split[1] + done, count);
        }
        assert_memory_equal(whole, split, sizeof whole);
    }
}

static void the_level_follows_the_strength_and_the_peaks_are_bounded(void **state)
{
    (void)state;
    for (int kind = FIRST_KIND; kind <= LAST_KIND; kind++) {
        const struct level weak = typical_level(kind, 0.1f, RATE_HZ);
        const struct level plain = typical_level(kind, 0.5f, RATE_HZ);
        const struct level strong = typical_level(kind, 1, RATE_HZ);
        if (!(fabs(plain.db + 30) < 5 && fabs(plain.db - weak.db - 15) < 2.5 &&
              fabs(strong.db - plain.db - 7) < 2 && plain.peak < 0.7f && strong.peak < 1.25f))
            fail_msg("kind %d: %.1f, %.1f and %.1f dB, with peaks of %.2f and %.2f", kind, weak.db,
                     plain.db, strong.db, plain.peak, strong.peak);
    }
}

static void the_level_is_the_same_at_other_rates(void **state)
{
    (void)state;
    static const int rates_hz[] = {44100, 96000};
    for (int kind = FIRST_KIND; kind <= LAST_KIND; kind++) {
        const double usual_db = typical_level(kind, 0.5f, RATE_HZ).db;
        for (int i = 0; i < COUNT_OF(rates_hz); i++) {
            const double db = typical_level(kind, 0.5f, rates_hz[i]).db;
            if (!(fabs(db - usual_db) < 1.5))
                fail_msg("kind %d: %.1f dB at %d Hz, not %.1f", kind, db, rates_hz[i], usual_db);
        }
    }
}

static void a_jump_in_strength_is_a_glide_and_zero_is_silence(void **state)
{
    (void)state;
    for (int kind = FIRST_KIND; kind <= LAST_KIND; kind++) {
        struct room room;
        struct generator *generator = start(&room, kind, 2, 0, RATE_HZ);
        assert_true(listen(generator, 0, 1, RATE_HZ).peak == 0);
        const struct level first = listen(generator, 1, 1, FRAMES);
        const struct level full = listen(generator, 1, 1, 2 * RATE_HZ);
        const struct level falling = listen(generator, 0, 1, RATE_HZ / 2.0);
        listen(generator, 0, 1, 2 * RATE_HZ);
        const struct level gone = listen(generator, 0, 1, RATE_HZ);
        if (!(first.db < full.db - 20 && falling.db > full.db - 25 && gone.peak == 0))
            fail_msg("kind %d: %.1f, %.1f, %.1f and %.1f dB", kind, first.db, full.db, falling.db,
                     gone.db);
    }
}

static void leaps_of_pitch_and_strength_are_safe_at_any_rate(void **state)
{
    (void)state;
    static const int rates_hz[] = {8000, 44100, 192000};
    for (int kind = FIRST_KIND; kind <= LAST_KIND; kind++)
        for (int i = 0; i < COUNT_OF(rates_hz); i++) {
            struct room room;
            struct random random = {.key = kind};
            struct generator *generator = start(&room, kind, i, 1, rates_hz[i]);
            for (int leap = 0; leap < 60; leap++) {
                const float pitch = exp2f(random_between(&random, -4, 4));
                const float strength = random_between(&random, -0.5f, 1.5f);
                const float peak = listen(generator, strength, pitch, rates_hz[i] / 20.0).peak;
                if (!(peak < 2))
                    fail_msg("kind %d at %d Hz: a peak of %g", kind, rates_hz[i], peak);
            }
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splitting_the_calls_changes_nothing),
        cmocka_unit_test(the_level_follows_the_strength_and_the_peaks_are_bounded),
        cmocka_unit_test(the_level_is_the_same_at_other_rates),
        cmocka_unit_test(a_jump_in_strength_is_a_glide_and_zero_is_silence),
        cmocka_unit_test(leaps_of_pitch_and_strength_are_safe_at_any_rate),
    };
    cpu_flush_denormals();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
