/* Gathers the bins of a spectrum into triangular bands. */
#pragma once

#include "analysis/dsp.h"

enum {
    FFT_SIZE_MAX = 2048,
    BINS_MAX = FFT_SIZE_MAX / 2 + LANES, /* kernels read whole vectors */
    FILTERS_MAX = 72,
};

struct filterbank {
    int fft_size, count;
    int bins; /* below half the rate; bin 0, the mean, is always 0 */
    struct {
        int first_bin, length; /* the length is a multiple of LANES */
    } filters[FILTERS_MAX];
    float weights[2 * BINS_MAX + FILTERS_MAX * LANES];
};

/* `centres_hz` has count + 2 rising frequencies: the outer two are only the feet of their
 * neighbours. Each band is a weighted mean of magnitudes, and is 0 above half the rate. */
void filterbank_init(struct filterbank *bank, int fft_size, float rate_hz, const float *centres_hz,
                     int count);

/* `bins` has a real and an imaginary part for each. `magnitudes` starts zeroed, and gets each
 * bin's. */
void filterbank_apply(const struct filterbank *bank, const float *bins, float magnitudes[BINS_MAX],
                      float *bands);
