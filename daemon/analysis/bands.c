#include "analysis/bands.h"

#include "analysis/flux.h"

const struct spectrum_shape ATTACK_SHAPE = {
    .window_s = 1024 / 24000.0f, .lowest_hz = 30, .step_hz = 23.4375f, .bands = FLUX_BANDS};

static const float BAND_EDGES_HZ[BAND_COUNT + 1] = {0, 60, 250, 500, 2000, 4000, 6000, 1e5f};

void bands_measure(const struct spectrum *attacks, float top_power, struct slice_levels *measured)
{
    float total = 0;
    for (int band = 0; band < BAND_COUNT; band++) {
        float power = spectrum_power(attacks, BAND_EDGES_HZ[band], BAND_EDGES_HZ[band + 1]);
        power += band == BAND_COUNT - 1 ? top_power : 0;
        measured->bands[band] = sqrtf(power);
        total += power;
    }
    measured->level = sqrtf(total);
    measured->centre_hz = spectrum_centre_hz(attacks);
}
