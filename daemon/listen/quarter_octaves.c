#include "listen/quarter_octaves.h"

static const float LOWEST_HZ = 40;
static const float BINS_OF_A_TONE = 1.5f; /* under a Hann window */

void quarter_octaves_init(struct quarter_octaves *quarters, const struct spectrum_shape *shape)
{
    float centres_hz[FILTERS_MAX + 2];
    spectrum_centres_hz(shape, centres_hz);
    const float *band_hz = centres_hz + 1;
    int below = 0;
    for (int band = 0; band < SPECTRUM_BANDS; band++) {
        for (int step = 0; step < SEMITONES_PER_BAND; step++) {
            const float hz = LOWEST_HZ * exp2f((band * SEMITONES_PER_BAND + step + 0.5f) / 12);
            while (below + 2 < shape->bands && band_hz[below + 1] <= hz)
                below++;
            const float share = (hz - band_hz[below]) / (band_hz[below + 1] - band_hz[below]);
            quarters->below[step][band] = below;
            quarters->share[step][band] = CLAMP(share, 0.0f, 1.0f);
        }
        const float width_hz = LOWEST_HZ * (exp2f((band + 1) / 4.0f) - exp2f(band / 4.0f));
        quarters->bins[band] = MAX(width_hz * shape->window_s, BINS_OF_A_TONE);
    }
}

void quarter_octaves_apply(const struct quarter_octaves *quarters, const float *magnitudes,
                           float powers[SPECTRUM_BANDS])
{
    for (int band = 0; band < SPECTRUM_BANDS; band++) {
        float sum = 0;
        for (int step = 0; step < SEMITONES_PER_BAND; step++) {
            const float *pair = magnitudes + quarters->below[step][band];
            const float magnitude = lerp(pair[0], pair[1], quarters->share[step][band]);
            sum += magnitude * magnitude;
        }
        powers[band] = sum * quarters->bins[band] * (1.0f / SEMITONES_PER_BAND);
    }
}
