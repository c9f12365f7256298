#include "engine/clock/clock_fixed.h"

#include <string.h>

#include "base/numbers.h"

static const double BOUNCE_S = 0.1;     /* closer taps are one press of a worn button */
static const double SERIES_GAP_S = 3.2; /* a little over the slowest tempo's beat */
static const double STRAY_SHARE = 0.3;  /* of a beat: a tap this far out starts a new series */

void fixed_set_tempo(struct grid *grid, int64_t frame, double beat_frames)
{
    if (beat_frames == grid->beat_frames)
        return;
    if (grid->beat_frames > 0) {
        double ahead = (double)(grid->frame - frame) + grid->offset_frames;
        grid->frame = frame;
        grid->offset_frames = ahead * beat_frames / grid->beat_frames;
    }
    grid->beat_frames = beat_frames;
}

static bool taps_go_on(const struct taps *taps, double gap_frames, int rate_hz)
{
    if (gap_frames > SERIES_GAP_S * rate_hz)
        return false;
    if (taps->count < 2)
        return true;
    double mean = (double)(taps->frames[taps->count - 1] - taps->frames[0]) / (taps->count - 1);
    return fabs(gap_frames / mean - 1) < STRAY_SHARE;
}

double fixed_tap(struct grid *grid, struct taps *taps, int64_t frame, int rate_hz)
{
    if (taps->count > 0) {
        double gap_frames = (double)(frame - taps->frames[taps->count - 1]);
        if (gap_frames < BOUNCE_S * rate_hz)
            return 0;
        if (!taps_go_on(taps, gap_frames, rate_hz))
            taps->count = 0;
    }
    if (taps->count == TAPS_MAX)
        memmove(taps->frames, taps->frames + 1, --taps->count * sizeof taps->frames[0]);
    taps->frames[taps->count++] = frame;

    /* A least-squares line through the series evens out the hand's jitter. */
    double middle = (taps->count - 1) / 2.0, mean = 0, covariance = 0, spread = 0;
    for (int i = 0; i < taps->count; i++) {
        double when = (double)(taps->frames[i] - frame);
        mean += when / taps->count;
        covariance += when * (i - middle);
        spread += (i - middle) * (i - middle);
    }
    double beat_frames = taps->count > 1 ? covariance / spread : 0;
    grid->frame = frame;
    grid->offset_frames = mean + beat_frames * middle;
    return beat_frames;
}
