#include "analysis/spectrum.h"

#include <fftw3.h>
#include <stdalign.h>
#include <stdlib.h>

enum { TAPE_LENGTH = 3 * FFT_SIZE_MAX };

struct spectrum {
    fftwf_plan fft;
    int window_length, tape_end;
    float bin_hz;
    struct filterbank bank;
    float tape[TAPE_LENGTH]; /* the window is its last part; it is wound back when full */
    alignas(64) float window[FFT_SIZE_MAX], windowed[FFT_SIZE_MAX];
    alignas(64) fftwf_complex bins[BINS_MAX];
    float magnitudes[BINS_MAX], bins_hz[BINS_MAX];
};

static void make_window(struct spectrum *spectrum, int fft_size)
{
    int length = spectrum->window_length;
    /* A Hann window's mean square is 3/8, and half of the power lies in the mirrored bins. */
    float gain = sqrtf(2 / (0.375f * length * fft_size));
    for (int i = 0; i < length; i++)
        spectrum->window[i] = gain * (0.5f - 0.5f * cosf(2 * PI_F * (i + 0.5f) / length));
}

struct spectrum *spectrum_new(const struct spectrum_shape *shape, float rate_hz)
{
    struct spectrum *spectrum = aligned_alloc(alignof(struct spectrum), sizeof *spectrum);
    if (!spectrum)
        return NULL;
    memset(spectrum, 0, sizeof *spectrum);
    spectrum->window_length = spectrum->tape_end = (int)lroundf(shape->window_s * rate_hz);
    int fft_size = 2;
    while (fft_size < spectrum->window_length)
        fft_size *= 2;
    /* An estimated plan is the same in every run, where a measured one is not. */
    spectrum->fft = fftwf_plan_dft_r2c_1d(fft_size, spectrum->windowed, spectrum->bins,
                                          FFTW_ESTIMATE | FFTW_PRESERVE_INPUT);
    if (!spectrum->fft) {
        free(spectrum);
        return NULL;
    }
    make_window(spectrum, fft_size);
    spectrum->bin_hz = rate_hz / fft_size;
    for (int bin = 0; bin < BINS_MAX; bin++)
        spectrum->bins_hz[bin] = bin * spectrum->bin_hz;

    const float semitone = exp2f(1 / 12.0f);
    float centres_hz[FILTERS_MAX + 2] = {
        MIN(shape->lowest_hz / semitone, shape->lowest_hz - shape->step_hz), shape->lowest_hz};
    for (int i = 2; i < shape->bands + 2; i++)
        centres_hz[i] = MAX(centres_hz[i - 1] * semitone, centres_hz[i - 1] + shape->step_hz);
    filterbank_init(&spectrum->bank, fft_size, rate_hz, centres_hz, shape->bands);
    return spectrum;
}

void spectrum_free(struct spectrum *spectrum)
{
    if (spectrum)
        fftwf_destroy_plan(spectrum->fft);
    free(spectrum);
}

void spectrum_clear(struct spectrum *spectrum)
{
    memset(spectrum->tape, 0, sizeof spectrum->tape);
}

void spectrum_feed(struct spectrum *spectrum, const float *samples, int count)
{
    if (spectrum->tape_end + count > TAPE_LENGTH) {
        memmove(spectrum->tape, spectrum->tape + spectrum->tape_end - spectrum->window_length,
                spectrum->window_length * sizeof(float));
        spectrum->tape_end = spectrum->window_length;
    }
    memcpy(spectrum->tape + spectrum->tape_end, samples, count * sizeof(float));
    spectrum->tape_end += count;
}

VECTORISED void spectrum_take(struct spectrum *spectrum, float *bands)
{
    const float *samples = spectrum->tape + spectrum->tape_end - spectrum->window_length;
    for (int i = 0; i < spectrum->window_length; i++)
        spectrum->windowed[i] = samples[i] * spectrum->window[i];
    fftwf_execute(spectrum->fft);
    filterbank_apply(&spectrum->bank, spectrum->bins[0], spectrum->magnitudes, bands);
}

struct spectrum_bins spectrum_bins(const struct spectrum *spectrum)
{
    return (struct spectrum_bins){.magnitudes = spectrum->magnitudes,
                                  .count = spectrum->bank.bins,
                                  .bin_hz = spectrum->bin_hz};
}

VECTORISED float spectrum_power(const struct spectrum *spectrum, float low_hz, float high_hz)
{
    int first = MIN((int)ceilf(low_hz / spectrum->bin_hz), spectrum->bank.bins);
    int end = MIN((int)ceilf(high_hz / spectrum->bin_hz), spectrum->bank.bins);
    return dot_of(spectrum->magnitudes + first, spectrum->magnitudes + first, end - first);
}

VECTORISED void spectrum_powers(const struct spectrum *spectrum, const float *edges_hz, int bands,
                                float *powers)
{
    const float *magnitudes = spectrum->magnitudes, bins_per_hz = 1 / spectrum->bin_hz;
    for (int band = 0; band < bands; band++) {
        /* Bin n spans from n to n + 1 on this scale. */
        const float low = MIN(edges_hz[band] * bins_per_hz + 0.5f, spectrum->bank.bins);
        const float high = MIN(edges_hz[band + 1] * bins_per_hz + 0.5f, spectrum->bank.bins);
        const int first = (int)low, last = (int)high;
        const float whole = dot_of(magnitudes + first, magnitudes + first, last - first);
        powers[band] = whole - (low - first) * magnitudes[first] * magnitudes[first] +
                       (high - last) * magnitudes[last] * magnitudes[last];
    }
}

VECTORISED float spectrum_centre_hz(const struct spectrum *spectrum)
{
    float total = sum_of(spectrum->magnitudes, spectrum->bank.bins);
    return total > 0 ? dot_of(spectrum->magnitudes, spectrum->bins_hz, spectrum->bank.bins) / total
                     : 0;
}
