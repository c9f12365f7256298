/* Each set of kernels against plain arithmetic in double precision, and the interpolator's quality.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/random.h"
#include "messages/clip.h"
#include "mixer/delay_line.h"
#include "mixer/interpolator.h"
#include "support/unit.h"

enum { COUNT = 128, MARGIN = 512, TRIALS = 200 };

static struct interpolator interpolator;
static float signal[4096];
static const float *const noise = signal + MARGIN;

static struct random fill_noise(void)
{
    struct random random = random_stream(1, "kernels");
    for (int i = 0; i < COUNT_OF(signal); i++)
        signal[i] = random_between(&random, -1, 1);
    return random;
}

static const struct kernels *kernels_of(int trial)
{
#if CPU_X86
    if (trial % 4 == 3 && cpu_has_avx2())
        return &avx2_kernels;
#endif
    return trial % 2 ? kernels_best() : &portable_kernels;
}

static void assert_near(double found, double wanted, double tolerance)
{
    if (!(fabs(found - wanted) <= tolerance))
        fail_msg("%.9g is not within %g of %.9g", found, tolerance, wanted);
}

static struct stride random_stride(struct random *random, float slowest, float fastest)
{
    const uint64_t position = random_bits(random) >> 28;
    return (struct stride){
        position, (uint64_t)((double)random_between(random, slowest, fastest) * STRIDE_ONE)};
}

static void cubic_is_catmull_rom(void **state)
{
    (void)state;
    struct random random = fill_noise();
    for (int trial = 0; trial < TRIALS; trial++) {
        struct stride stride = random_stride(&random, 0.72f, 1.28f);
        const int count = 1 + random_below(&random, COUNT);
        float out[COUNT + 1] = {0};
        kernels_of(trial)->cubic(noise, stride, out, count);
        for (int i = 0; i < count; i++, stride.position += stride.step) {
            const float *y = noise + stride.position / STRIDE_ONE;
            const double t = (double)(stride.position % STRIDE_ONE) / STRIDE_ONE;
            const double hermite = (2 * t * t * t - 3 * t * t + 1) * y[0] +
                                   (t * t * t - 2 * t * t + t) * (y[1] - y[-1]) / 2 +
                                   (3 * t * t - 2 * t * t * t) * y[1] +
                                   (t * t * t - t * t) * (y[2] - y[0]) / 2;
            assert_near(out[i], hermite, 2e-6);
        }
        assert_true(out[count] == 0);
    }
}

static void sinc_applies_its_rows(void **state)
{
    (void)state;
    struct random random = fill_noise();
    interpolator_init(&interpolator, kernels_best());
    for (int trial = 0; trial < 10 * TRIALS; trial++) {
        const struct sinc *sinc = &interpolator.bands[trial / 4 % INTERPOLATOR_BANDS];
        /* Most are within the speeds that AVX-512 takes. */
        struct stride stride = random_stride(&random, 0.1f, trial % 5 ? 2.1f : 5);
        const int count = 1 + random_below(&random, COUNT);
        float out[COUNT + 1] = {0};
        kernels_of(trial)->sinc(sinc, noise, stride, out, count);
        for (int i = 0; i < count; i++, stride.position += stride.step) {
            const int frame = (int)(stride.position / STRIDE_ONE);
            const int row = (int)(stride.position % STRIDE_ONE * SINC_PHASES / STRIDE_ONE);
            double sum = 0;
            for (int tap = 0; tap < sinc->taps; tap++)
                sum += sinc->rows[row * sinc->taps + tap] * noise[frame + 1 - sinc->taps / 2 + tap];
            assert_near(out[i], sum, 1e-6);
        }
        assert_true(out[count] == 0);
    }
}

/* The address sanitizer sees a read beyond the guard. */
static void reading_stays_within_a_clips_guard(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        interpolator_init(&interpolator, kernels_of(trial));
        const struct stride stride = {STRIDE_ONE / 3, (1 + trial / 4) * STRIDE_ONE / 20};
        const int last = (int)((stride.position + (COUNT - 1) * stride.step) / STRIDE_ONE);
        const int frames = last + 2 * CLIP_GUARD_FRAMES;
        float *samples = malloc(frames * sizeof *samples), out[COUNT];
        assert_non_null(samples);
        for (int i = 0; i < frames; i++)
            samples[i] = 1;
        const float *read =
            interpolator_read(&interpolator, samples + CLIP_GUARD_FRAMES, stride, out, COUNT);
        for (int i = 0; i < COUNT; i++)
            assert_near(read[i], 1, 1e-5);
        free(samples);
    }
}

static void gains_follow_their_slopes(void **state)
{
    (void)state;
    struct random random = fill_noise();
    for (int trial = 0; trial < TRIALS; trial++) {
        const float from = random_between(&random, -0.5f, 1.5f);
        const float to = trial % 3 ? random_between(&random, -0.5f, 1.5f) : from;
        const struct slope slope = slope_between(from, to, COUNT);
        float faded[COUNT], scaled[COUNT], added[COUNT];
        memcpy(faded, noise, sizeof faded);
        memcpy(scaled, noise, sizeof scaled);
        memcpy(added, signal, sizeof added);
        kernels_of(trial)->fade(faded, slope, COUNT);
        kernels_of(trial)->scale(scaled, slope, COUNT);
        kernels_of(trial)->add(noise, slope, added, COUNT);
        for (int i = 0; i < COUNT; i++) {
            const double gain = from + ((double)to - from) * i / COUNT;
            assert_near(faded[i], noise[i] * sin(CLAMP(gain, 0, 1) * M_PI / 2), 1e-5);
            assert_near(scaled[i], noise[i] * gain, 1e-6);
            assert_near(added[i], signal[i] + noise[i] * gain, 2e-6);
        }
    }
}

static void dull_is_a_one_pole_blend(void **state)
{
    (void)state;
    struct random random = fill_noise();
    for (int trial = 0; trial < TRIALS; trial++) {
        struct lowpass lowpass;
        lowpass_init(&lowpass, 3000, 8000 + random_below(&random, 184000));
        const double pole = lowpass.powers[0];
        const struct slope share = slope_between(random_unit(&random), 0.5f, COUNT);
        float out[COUNT], memory = 0;
        double low = 0;
        for (const float *in = noise; in < noise + 3 * COUNT; in += COUNT) {
            memcpy(out, in, sizeof out);
            kernels_of(trial)->dull(&lowpass, &memory, out, share, out, COUNT);
            for (int i = 0; i < COUNT; i++) {
                low = pole * low + (1 - pole) * in[i];
                assert_near(out[i], in[i] + (low - in[i]) * (share.start + share.step * i), 3e-6);
            }
        }
    }
}

static void dull_and_add_is_a_blend_at_each_outlet(void **state)
{
    (void)state;
    struct random random = fill_noise();
    for (int trial = 0; trial < TRIALS; trial++) {
        struct lowpass lowpass;
        lowpass_init(&lowpass, 3000, 8000 + random_below(&random, 184000));
        const double pole = lowpass.powers[0];
        const float share = trial < 2 ? 0.999999f : random_unit(&random);
        float first[COUNT], second[COUNT], memory = 0;
        const struct outlet outlets[OUTLETS] = {{first, 0.5f}, {second, -1}, {first, 0.25f}};
        double low = 0;
        for (const float *in = noise; in < noise + 3 * COUNT; in += COUNT) {
            memcpy(first, signal, sizeof first);
            memcpy(second, signal, sizeof second);
            kernels_of(trial)->dull_and_add(&lowpass, &memory, in, share, outlets, COUNT);
            for (int i = 0; i < COUNT; i++) {
                low = pole * low + (1 - pole) * in[i];
                const double blend = in[i] + (low - in[i]) * share;
                assert_near(first[i], signal[i] + 0.75 * blend, 3e-6);
                assert_near(second[i], signal[i] - blend, 3e-6);
            }
        }
    }
}

static void smooth_weighs_three_taps(void **state)
{
    (void)state;
    struct random random = fill_noise();
    for (int trial = 0; trial < TRIALS; trial++) {
        const int apart = 1 + random_below(&random, 4);
        const float share = random_unit(&random) / 4;
        const struct slope gain =
            slope_between(trial % 3 ? random_unit(&random) : 0.5f, 0.5f, COUNT);
        float out[COUNT];
        kernels_of(trial)->smooth(noise, apart, share, gain, out, COUNT);
        for (int i = 0; i < COUNT; i++) {
            const double outer = (double)noise[i] + noise[i + 2 * apart];
            assert_near(out[i],
                        (share * outer + (1 - 2.0 * share) * noise[i + apart]) *
                            slope_value(gain, i),
                        1e-6);
        }
    }
}

static void hadamard_is_sylvesters_matrix(void **state)
{
    (void)state;
    fill_noise();
    for (int trial = 0; trial < 2; trial++) {
        float rows[HADAMARD_ROWS][COUNT];
        memcpy(rows, noise, sizeof rows);
        kernels_of(trial)->hadamard(rows, COUNT);
        for (int row = 0; row < HADAMARD_ROWS; row++)
            for (int i = 0; i < COUNT; i++) {
                double sum = 0;
                for (int column = 0; column < HADAMARD_ROWS; column++)
                    sum += (__builtin_parity(row & column) ? -1 : 1) * noise[column * COUNT + i];
                assert_near(rows[row][i], sum, 3e-6);
            }
    }
}

static void delay_lines_follow_their_equations_in_any_stretches(void **state)
{
    (void)state;
    enum { FRAMES = 1000, LONGEST = 300 };
    struct random random = fill_noise();
    for (int trial = 0; trial < TRIALS; trial++) {
        const int frames = 1 + random_below(&random, LONGEST);
        float memory[3 * LONGEST] = {0}, *next = memory, passed[FRAMES], delayed[FRAMES];
        struct delay_line allpass, plain, looped;
        delay_line_init(&allpass, frames, &next);
        delay_line_init(&plain, frames, &next);
        delay_line_init(&looped, frames, &next);
        memcpy(passed, noise, sizeof passed);
        memcpy(delayed, noise, sizeof delayed);
        for (int done = 0, count; done < FRAMES; done += count) {
            count = 1 + random_below(&random, MIN(COUNT, FRAMES - done));
            delay_line_allpass(&allpass, kernels_of(trial), 0.6f, passed + done, count);
            delay_line_run(&plain, delayed + done, count);
        }
        for (int i = 0; i < FRAMES; i++) {
            const double in = i < frames ? 0 : noise[i - frames],
                         out = i < frames ? 0 : passed[i - frames];
            assert_near(passed[i], in + 0.6 * (out - noise[i]), 2e-6);
            assert_near(delayed[i], in, 0);
        }
        for (int done = 0, count; done < FRAMES; done += count) {
            float scratch[LONGEST];
            count = 1 + random_below(&random, MIN(frames, FRAMES - done));
            assert_memory_equal(delay_line_read(&looped, scratch, count), delayed + done,
                                count * sizeof(float));
            delay_line_write(&looped, noise + done, count);
        }
    }
}

static void convolve_adds_the_filtered_signal(void **state)
{
    (void)state;
    fill_noise();
    const float *response = noise + 1000;
    for (int trial = 0; trial < 16; trial++) {
        const int taps = LANES << trial / 2 % 7;
        float out[COUNT];
        memcpy(out, signal, sizeof out);
        kernels_of(trial)->convolve(response, taps, noise, out, COUNT);
        for (int i = 0; i < COUNT; i++) {
            double sum = signal[i];
            for (int tap = 0; tap < taps; tap++)
                sum += response[tap] * noise[i - tap];
            assert_near(out[i], sum, 5e-5);
        }
    }
}

static void peak_misses_nothing(void **state)
{
    (void)state;
    for (int trial = 0; trial < 2 * COUNT; trial++) {
        float samples[COUNT] = {0.5f, [COUNT - 1] = -0.25f};
        samples[trial / 2] = -0.75f;
        assert_true(kernels_of(trial)->peak(samples, COUNT) == 0.75f);
        samples[trial / 2] = NAN;
        assert_false(isfinite(kernels_of(trial)->peak(samples, COUNT)));
    }
}

/* How far a tone read at that speed is from the ideal, in dB. One that would land above half the
 * rate should give silence. */
static double reading_error_db(double turns_per_frame, double speed)
{
    enum { FRAMES = 512 };
    float scratch[FRAMES];
    double energy = 0;
    for (int i = 0; i < COUNT_OF(signal); i++)
        signal[i] = (float)sin(2 * M_PI * turns_per_frame * (i - MARGIN));
    const struct stride stride = {0, (uint64_t)(speed * STRIDE_ONE)};
    const float *out = interpolator_read(&interpolator, noise, stride, scratch, FRAMES);
    for (int i = 0; i < FRAMES; i++) {
        const double turns = turns_per_frame * speed;
        energy += pow(out[i] - (turns < 0.5 ? sin(2 * M_PI * turns * i) : 0), 2);
    }
    return 10 * log10(2 * energy / FRAMES + 1e-20);
}

static void two_octaves_either_way_stay_clean(void **state)
{
    (void)state;
    interpolator_init(&interpolator, kernels_best());
    for (int semitones = -24; semitones <= 24; semitones++) {
        const double speed = exp2(semitones / 12.0);
        assert_true(reading_error_db(0.05, speed) < -48);
        if (semitones < -4)
            assert_true(reading_error_db(0.25, speed) < -45);
        /* All that would fold below 16 kHz at 48 kHz. */
        for (int percent = 67; percent < 50 * speed; percent += 3)
            assert_true(reading_error_db(percent / 100.0 / speed, speed) < -50);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cubic_is_catmull_rom),
        cmocka_unit_test(sinc_applies_its_rows),
        cmocka_unit_test(reading_stays_within_a_clips_guard),
        cmocka_unit_test(gains_follow_their_slopes),
        cmocka_unit_test(dull_is_a_one_pole_blend),
        cmocka_unit_test(dull_and_add_is_a_blend_at_each_outlet),
        cmocka_unit_test(smooth_weighs_three_taps),
        cmocka_unit_test(hadamard_is_sylvesters_matrix),
        cmocka_unit_test(delay_lines_follow_their_equations_in_any_stretches),
        cmocka_unit_test(convolve_adds_the_filtered_signal),
        cmocka_unit_test(peak_misses_nothing),
        cmocka_unit_test(two_octaves_either_way_stay_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
