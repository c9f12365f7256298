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

static double windowed_sinc(const struct band *band, int tap, double time)
{
    const double half = band->taps / 2.0, offset = tap + 0.5 - half - time, edge = offset / half;
    return sin(2 * M_PI * corner / band->speed_max * offset) / offset *
           bessel_i0(window_beta * sqrt(1 - edge * edge));
}

static double tap_weight(const struct band *band, int tap, double time)
{
    double sum = 0;
    for (int other = 0; other < band->taps; other++)
        sum += windowed_sinc(band, other, time);
    return windowed_sinc(band, tap, time) / sum;
}

/* The polynomial that meets a tap's weight at the five Chebyshev points. Its error is less than
 * that of rounding a position to a phase. */
static void fit_curve(float curve[SINC_TERMS], const struct band *band, int tap)
{
    const double times[2] = {cos(0.3 * M_PI) / 2, cos(0.1 * M_PI) / 2};
    const double middle = tap_weight(band, tap, 0);
    /* Divided so, its odd part and its even part are each a line in the time squared. */
    double squares[2], parts[2][2];
    for (int i = 0; i < 2; i++) {
        const double later = tap_weight(band, tap, times[i]),
                     earlier = tap_weight(band, tap, -times[i]);
        squares[i] = times[i] * times[i];
        parts[0][i] = (later - earlier) / 2 / times[i];
        parts[1][i] = ((later + earlier) / 2 - middle) / squares[i];
    }
    curve[0] = (float)middle;
    for (int part = 0; part < 2; part++) {
        const double slope = (parts[part][1] - parts[part][0]) / (squares[1] - squares[0]);
        curve[1 + part] = (float)(parts[part][0] - slope * squares[0]);
        curve[3 + part] = (float)slope;
    }
}

static float curve_at(const float curve[SINC_TERMS], double time)
{
    double sum = 0;
    for (int power = SINC_TERMS - 1; power >= 0; power--)
        sum = sum * time + curve[power];
    return (float)sum;
}

static void fill_row(float *row, const struct sinc *sinc, double time)
{
    for (int tap = 0; tap < sinc->taps / 2; tap++) {
        row[tap] = curve_at(sinc->curves[tap], time);
        row[sinc->taps - 1 - tap] = curve_at(sinc->curves[tap], -time);
    }
}

void interpolator_init(struct interpolator *interpolator, const struct kernels *kernels)
{
    float *row = interpolator->rows, (*curve)[SINC_TERMS] = interpolator->curves;
    interpolator->kernels = kernels;
    for (int band = 0; band < INTERPOLATOR_BANDS; band++) {
        struct sinc *sinc = &interpolator->bands[band];
        *sinc = (struct sinc){bands[band].taps, row, (const float(*)[SINC_TERMS])curve};
        for (int tap = 0; tap < sinc->taps / 2; tap++)
            fit_curve(*curve++, &bands[band], tap);
        for (int phase = 0; phase < SINC_PHASES; phase++, row += sinc->taps)
            fill_row(row, sinc, SINC_TIME((float)phase));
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
