#include "analysis/filterbank.h"

void filterbank_init(struct filterbank *bank, int fft_size, float rate_hz, const float *centres_hz,
                     int count)
{
    *bank = (struct filterbank){.fft_size = fft_size, .count = count, .bins = fft_size / 2};
    float bins_per_hz = fft_size / rate_hz, *weights = bank->weights;
    for (int band = 0; band < count; band++) {
        /* Feet at least a bin from the centre, so that no band falls between two bins. */
        float centre = centres_hz[band + 1] * bins_per_hz;
        float low = MIN(centres_hz[band] * bins_per_hz, centre - 1);
        float high = MAX(centres_hz[band + 2] * bins_per_hz, centre + 1);
        int first = MAX((int)floorf(low) + 1, 1), end = MIN((int)ceilf(high), bank->bins);
        if (centre >= bank->bins - 1)
            continue;
        for (int bin = first; bin < end; bin++)
            weights[bin - first] =
                bin < centre ? (bin - low) / (centre - low) : (high - bin) / (high - centre);
        float total = sum_of(weights, end - first);
        for (int i = 0; i < end - first; i++)
            weights[i] /= total;
        bank->filters[band].first_bin = first;
        bank->filters[band].length = (end - first + LANES - 1) / LANES * LANES;
        weights += bank->filters[band].length;
    }
}

VECTORISED void filterbank_apply(const struct filterbank *bank, const float *restrict bins,
                                 float magnitudes[restrict BINS_MAX], float *restrict bands)
{
    for (int bin = 0; bin < bank->bins; bin++)
        magnitudes[bin] =
            sqrtf(bins[2 * bin] * bins[2 * bin] + bins[2 * bin + 1] * bins[2 * bin + 1]);
    magnitudes[0] = 0;

    typedef float half_lanes __attribute__((vector_size(LANES / 2 * sizeof(float))));
    const float *weights = bank->weights;
    for (int band = 0; band < bank->count; band++) {
        const float *values = magnitudes + bank->filters[band].first_bin;
        half_lanes sum = {0};
        for (int i = 0; i < bank->filters[band].length; i += LANES, weights += LANES) {
            half_lanes value[2], weight[2];
            memcpy(value, values + i, sizeof value);
            memcpy(weight, weights, sizeof weight);
            sum += value[0] * weight[0] + value[1] * weight[1];
        }
        bands[band] = (sum[0] + sum[2]) + (sum[1] + sum[3]);
    }
}
