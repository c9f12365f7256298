#include "mixer/hrtf.h"

#include "base/numbers.h"
#include "schema/layout.h"

enum {
    /* Filters last 1/375 s: 128 taps at 48 kHz. */
    FILTERS_PER_SECOND = 375,
    BINS_PER_TAP = 2,
    BINS_MAX = BINS_PER_TAP * HRTF_TAPS_MAX,
    /* Outside this band, a measurement says more of its loudspeaker than of the head. */
    TRUSTED_LOW_HZ = 200,
    TRUSTED_HIGH_HZ = 18000,
    /* What comes later than this after the first sound is the room. */
    RESPONSE_MS_MAX = 10,
};

static const double onset_share = 0.15; /* of the peak */
static const double notch_floor = 0.02;

/* Closest on the horizon, where hearing is sharpest. */
static const struct {
    int elevation_degrees, count;
} circles[] = {{0, 12}, {30, 8}, {60, 4}, {90, 1}, {-40, 6}};

struct response {
    const float *samples;
    int frames;
    double onset_frames;
};

void hrtf_directions(float directions[HRTF_DIRECTIONS][3])
{
    int index = 0;
    for (int circle = 0; circle < COUNT_OF(circles); circle++)
        for (int i = 0; i < circles[circle].count; i++)
            direction_from_angles(360.0f * i / circles[circle].count,
                                  circles[circle].elevation_degrees, directions[index++]);
}

static bool response_init(struct response *response, const struct hrtf_measurements *measured,
                          int direction, int ear)
{
    const float *samples = measured->responses[direction][ear];
    double peak = 0;
    for (int i = 0; i < measured->frames; i++) {
        if (!isfinite(samples[i]))
            return false;
        peak = fmax(peak, fabsf(samples[i]));
    }
    if (peak == 0 || !isfinite(measured->delay_frames[direction][ear]))
        return false;
    int onset = 0;
    while (fabsf(samples[onset]) < onset_share * peak)
        onset++;
    const double before = onset ? fabsf(samples[onset - 1]) : 0;
    const int reach = (int)(measured->rate_hz * RESPONSE_MS_MAX / 1000);
    const int first = MAX(onset - reach, 0);
    *response = (struct response){
        .samples = samples + first,
        .frames = MIN(measured->frames, onset + reach) - first,
        .onset_frames = onset + (onset_share * peak - before) / (fabsf(samples[onset]) - before) +
                        measured->delay_frames[direction][ear]};
    return true;
}

/* The power at a frequency given in turns a frame, by Goertzel's recurrence. */
static double response_power(const struct response *response, double turns)
{
    const double twice_cosine = 2 * cos(2 * M_PI * turns);
    double last = 0, older = 0;
    for (int i = 0; i < response->frames; i++) {
        const double next = response->samples[i] - older + twice_cosine * last;
        older = last;
        last = next;
    }
    return last * last + older * older - twice_cosine * last * older;
}

/* The causal filter with that log magnitude, through its cepstrum (Oppenheim and Schafer). */
static void minimum_phase(const float *log_magnitudes, int taps, float *filter)
{
    const int bins = BINS_PER_TAP * taps;
    double cepstrum[HRTF_TAPS_MAX] = {0};
    for (int bin = 0; bin < bins; bin++) {
        const double angle = M_PI * (bin + 0.5) / bins, twice_cosine = 2 * cos(angle);
        double cosine = 1, older = cos(angle);
        for (int n = 0; n < taps; n++) {
            cepstrum[n] += log_magnitudes[bin] * cosine / bins;
            const double next = twice_cosine * cosine - older;
            older = cosine;
            cosine = next;
        }
    }
    filter[0] = (float)exp(cepstrum[0]);
    for (int n = 1; n < taps; n++) {
        double sum = 0;
        for (int k = 1; k <= n; k++)
            sum += 2 * k * cepstrum[k] * filter[n - k];
        filter[n] = (float)(sum / n);
    }
    for (int n = 0; n < taps; n++)
        filter[n] *= smoothstep(4.0f * (taps - n) / taps);
}

static void design_ear(struct hrtf *hrtf, int ear, const struct response *responses,
                       double measured_rate_hz, int rate_hz)
{
    const int bins = BINS_PER_TAP * hrtf->taps;
    const double high_hz = fmin(TRUSTED_HIGH_HZ, 0.45 * measured_rate_hz);
    float log_magnitudes[HRTF_DIRECTIONS][BINS_MAX] = {{0}};
    for (int bin = 0; bin < bins; bin++) {
        const double hz = CLAMP((bin + 0.5) / bins * rate_hz / 2, TRUSTED_LOW_HZ, high_hz);
        double powers[HRTF_DIRECTIONS], mean = 0;
        for (int i = 0; i < HRTF_DIRECTIONS; i++) {
            powers[i] = response_power(&responses[i], hz / measured_rate_hz);
            mean += powers[i] / HRTF_DIRECTIONS;
        }
        /* Each ear gets half of the power, as each side of a stereo pair does. */
        for (int i = 0; i < HRTF_DIRECTIONS; i++)
            log_magnitudes[i][bin] =
                (float)log(fmax(powers[i] / mean / 2, notch_floor * notch_floor)) / 2;
    }
    for (int i = 0; i < HRTF_DIRECTIONS; i++)
        minimum_phase(log_magnitudes[i], hrtf->taps, hrtf->responses[i][ear]);
}

bool hrtf_design(struct hrtf *hrtf, const struct hrtf_measurements *measured, int rate_hz)
{
    struct response responses[2][HRTF_DIRECTIONS];
    hrtf->taps = MIN((rate_hz / FILTERS_PER_SECOND + 7) / 8 * 8, HRTF_TAPS_MAX);
    hrtf_directions(hrtf->directions);
    for (int i = 0; i < HRTF_DIRECTIONS; i++) {
        if (!response_init(&responses[0][i], measured, i, 0) ||
            !response_init(&responses[1][i], measured, i, 1))
            return false;
        const double most = HRTF_LAG_US_MAX / 1e6;
        const double seconds =
            (responses[0][i].onset_frames - responses[1][i].onset_frames) / measured->rate_hz;
        hrtf->left_lag_frames[i] = (float)(CLAMP(seconds, -most, most) * rate_hz);
    }
    for (int ear = 0; ear < 2; ear++)
        design_ear(hrtf, ear, responses[ear], measured->rate_hz, rate_hz);
    return true;
}
