#include "mixer/interpolator.h"

#include "base/numbers.h"
#include "messages/clip.h"

static const double cubic_speed_min = 0.79, cubic_speed_max = 1.26;

/* The first band's speed puts its corner at half the signal's rate. */
static const struct band {
    double speed_max;
    int taps;
} bands[INTERPOLATOR_BANDS] = {{0.94, 8}, {1.59, 16}, {2.0, 24}, {2.52, 32}, {3.18, 40}, {4.0, 48}};

_Static_assert(48 / 2 < CLIP_GUARD_FRAMES, "the longest filter stays within a clip's guard");

/* The corner, as a share of the output's rate at a band's top speed, and the Kaiser window's shape:
 * together they leave about -55 dB of whatever would fold below three quarters of the band. */
static const double corner = 0.47, window_beta = 5.0;

static double bessel_i0(double x)
{
    double sum = 1, term = 1;
    for (int k = 1; k < 16; k++) {
        term *= x * x / (4 * k * k);
        sum += term;
    }
    return sum;
}

static void design_row(float *row, const struct band *band, double fraction)
{
    const int half = band->taps / 2;
    double sum = 0;
    for (int tap = 0; tap < band->taps; tap++) {
        const double offset = tap + 1 - half - fraction, edge = offset / half;
        const double weight = sin(2 * M_PI * corner / band->speed_max * offset) / offset *
                              bessel_i0(window_beta * sqrt(1 - edge * edge));
        row[tap] = (float)weight;
        sum += weight;
    }
    for (int tap = 0; tap < band->taps; tap++)
        row[tap] /= (float)sum;
}

void interpolator_init(struct interpolator *interpolator, const struct kernels *kernels)
{
    float *row = interpolator->rows;
    interpolator->kernels = kernels;
    for (int band = 0; band < INTERPOLATOR_BANDS; band++) {
        interpolator->bands[band] = (struct sinc){bands[band].taps, row};
        for (int phase = 0; phase < SINC_PHASES; phase++, row += bands[band].taps)
            design_row(row, &bands[band], (phase + 0.5) / SINC_PHASES);
    }
}

const float *interpolator_read(const struct interpolator *interpolator, const float *signal,
                               struct stride stride, float *scratch, int count)
{
    if (stride.step == STRIDE_ONE && stride.position % STRIDE_ONE == 0)
        return signal + stride.position / STRIDE_ONE;
    const double speed = (double)stride.step / STRIDE_ONE;
    if (speed >= cubic_speed_min && speed <= cubic_speed_max) {
        interpolator->kernels->cubic(signal, stride, scratch, count);
        return scratch;
    }
    int band = 0;
    while (band < INTERPOLATOR_BANDS - 1 && speed > bands[band].speed_max)
        band++;
    interpolator->kernels->sinc(&interpolator->bands[band], signal, stride, scratch, count);
    return scratch;
}
