/* The vectorised filterbank and the quick functions, against plain references. */
#include "analysis/filterbank.h"
#include "analysis/spectrum.h"
#include "base/random.h"
#include "support/unit.h"

static double plain_band(const float *bins, int fft_size, double low, double centre, double high)
{
    low = fmin(low, centre - 1);
    high = fmax(high, centre + 1);
    double sum = 0, total = 0;
    for (int bin = 1; bin < fft_size / 2; bin++) {
        double weight = fmin((bin - low) / (centre - low), (high - bin) / (high - centre));
        sum += fmax(weight, 0) * hypotf(bins[2 * bin], bins[2 * bin + 1]);
        total += fmax(weight, 0);
    }
    return 2 * (centre + 1) < fft_size ? sum / total : 0;
}

static void check_bank(int fft_size, float rate_hz)
{
    float centres_hz[FILTERS_MAX + 2], bins[FFT_SIZE_MAX];
    for (int i = 0; i < COUNT_OF(centres_hz); i++)
        centres_hz[i] = 30 * exp2f(i / 8.5f);
    struct random random = random_stream(fft_size, "filterbank");
    for (int i = 0; i < fft_size; i++)
        bins[i] = random_between(&random, -1, 1);

    struct filterbank bank;
    filterbank_init(&bank, fft_size, rate_hz, centres_hz, FILTERS_MAX);
    float magnitudes[BINS_MAX] = {0}, fast[FILTERS_MAX];
    filterbank_apply(&bank, bins, magnitudes, fast);

    double scale = fft_size / rate_hz;
    for (int band = 0; band < FILTERS_MAX; band++) {
        const float *hz = centres_hz + band;
        double plain = plain_band(bins, fft_size, hz[0] * scale, hz[1] * scale, hz[2] * scale);
        assert_float_equal(fast[band], plain, 1e-4);
    }
}

static void the_bands_match_the_reference(void **state)
{
    (void)state;
    check_bank(512, 8000);
    check_bank(1024, 22050);
    check_bank(1024, 24000);
    check_bank(2048, 32000);
}

static void quick_functions_are_as_near_as_they_say(void **state)
{
    (void)state;
    for (int i = -6000; i <= 6000; i++) {
        float x = i / 100.0f;
        assert_float_equal(quick_exp(x) / expf(x), 1, 1e-3);
        assert_float_equal(quick_log(expf(x / 2)), x / 2, 2e-5);
    }
}

static void a_tone_has_its_power_at_any_rate(void **state)
{
    (void)state;
    const float rates_hz[] = {8000, 22050, 32000};
    for (int r = 0; r < COUNT_OF(rates_hz); r++) {
        struct spectrum *spectrum =
            spectrum_new(&(struct spectrum_shape){0.04f, 30, 25, FILTERS_MAX}, rates_hz[r]);
        for (int i = 0; i < 10000; i++)
            spectrum_feed(spectrum, &(float){0.5f * sin(2 * M_PI * 1000 * i / rates_hz[r])}, 1);
        float bands[FILTERS_MAX];
        spectrum_take(spectrum, bands);
        assert_float_equal(spectrum_power(spectrum, 900, 1100), 0.125, 1e-3);
        assert_float_equal(spectrum_centre_hz(spectrum), 1000, 5);
        spectrum_free(spectrum);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bands_match_the_reference),
        cmocka_unit_test(quick_functions_are_as_near_as_they_say),
        cmocka_unit_test(a_tone_has_its_power_at_any_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
