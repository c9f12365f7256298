#include "engine/clock/clock_remote.h"

#include "base/numbers.h"

static const double BPM_MIN = 1, BPM_MAX = 1000, BEATS_MAX = 0x1p40;
static const double JITTER_SHARE = 0.25; /* of an error that may be jitter, taken at each report */
static const double SLIP_S = 0.002;      /* a smaller move leaves the decided beats alone */
static const double TEMPO_STEP = 0.01;   /* less from one report to the next is a ramp */
static const double GRACE_S = 0.06;      /* a beat so long before a start or a jump is played */

/* It has gone after so many of its usual gaps, which at first are taken to be a bar. */
static const double OVERDUE_GAPS = 2.5, OVERDUE_MIN_S = 2, FIRST_GAP_BEATS = 4, GAP_DECAY = 0.7;

static void stop(struct remote *remote, int64_t frame, struct discontinuity *discontinuity)
{
    if (remote->grid.running)
        discontinuity_note(discontinuity, DISCONTINUITY_JUMP, frame, 0);
    remote->grid.running = false;
}

/* Notes any surprise in the report, and returns the beats to go on from. */
static double compare(const struct grid *grid, const struct clock_report *report, int rate_hz,
                      double jitter_s, struct discontinuity *discontinuity)
{
    const double beat_frames = 60.0 * rate_hz / report->bpm;
    const double expected =
        (double)grid->number + grid_frames_to(grid, report->frame) / grid->beat_frames;
    const double error = report->beats - expected, error_s = error * 60 / report->bpm;
    const bool same_tempo = fabs(beat_frames / grid->beat_frames - 1) <= TEMPO_STEP;
    if (fabs(error) >= 0.5)
        discontinuity_note(discontinuity, DISCONTINUITY_JUMP, report->frame, GRACE_S * rate_hz);
    else if (same_tempo && fabs(error_s) < jitter_s)
        return expected + JITTER_SHARE * error;
    else if (!same_tempo || fabs(error_s) > SLIP_S)
        discontinuity_note(discontinuity, DISCONTINUITY_SLIP, report->frame,
                           MAX(error_s, 0) * rate_hz + 1);
    return report->beats;
}

void remote_report(struct remote *remote, const struct clock_report *report, int rate_hz,
                   double jitter_s, struct discontinuity *discontinuity)
{
    remote->is_there = report->state != CLOCK_ABSENT;
    if (report->state != CLOCK_RUNNING || !(report->bpm >= BPM_MIN && report->bpm <= BPM_MAX) ||
        !(fabs(report->beats) < BEATS_MAX)) {
        stop(remote, report->frame, discontinuity);
        return;
    }
    const double beat_frames = 60.0 * rate_hz / report->bpm;
    double beats = report->beats;
    if (remote->grid.running) {
        beats = compare(&remote->grid, report, rate_hz, jitter_s, discontinuity);
        remote->gap_frames =
            MAX((double)(report->frame - remote->report_frame), GAP_DECAY * remote->gap_frames);
    } else {
        discontinuity_note(discontinuity, DISCONTINUITY_JUMP, report->frame, GRACE_S * rate_hz);
        remote->gap_frames = FIRST_GAP_BEATS * beat_frames;
    }
    remote->report_frame = report->frame;
    remote->grid = (struct grid){.running = true,
                                 .frame = report->frame,
                                 .offset_frames = (floor(beats) - beats) * beat_frames,
                                 .beat_frames = beat_frames,
                                 .number = (int64_t)floor(beats)};
}

void remote_watch(struct remote *remote, int64_t now, int rate_hz,
                  struct discontinuity *discontinuity)
{
    const double overdue_frames = MAX(OVERDUE_GAPS * remote->gap_frames, OVERDUE_MIN_S * rate_hz);
    if (remote->grid.running && (double)(now - remote->report_frame) > overdue_frames) {
        stop(remote, now, discontinuity);
        remote->is_there = false;
    }
}

enum clock_state remote_state(const struct remote *remote)
{
    if (remote->grid.running)
        return CLOCK_RUNNING;
    return remote->is_there ? CLOCK_STOPPED : CLOCK_ABSENT;
}
