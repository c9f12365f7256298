#include "analysis/aubio_tracker.h"

#include <aubio/aubio.h>

#include "analysis/tempo_range.h"

/* About 5 and 21 ms. With a longer step the beats wander; a shorter one makes long bursts of work.
 */
enum { STEP_SAMPLES = 128, WINDOW_SAMPLES = 512 };

/* In the order of /clock/aubio_onset. */
static const char *const METHODS[] = {"specflux", "energy",   "hfc", "complex", "phase",
                                      "wphase",   "specdiff", "kl",  "mkl"};
enum { METHOD_COUNT = COUNT_OF(METHODS) };
_Static_assert(CLOCK_AUBIO_ONSET_MKL == METHOD_COUNT - 1, "a name for each method");

static const float NEVER_SILENT_DB = -1000; /* our gate decides */

/* As shares of the period: a beat and a tempo this near to the line's continue it. */
static const double NEAR_BEAT = 0.2, NEAR_TEMPO = 0.04;
/* How much of a beat's error moves the line, and its period. aubio's own period reads short. */
static const double PHASE_SHARE = 0.5, PERIOD_SHARE = 0.05;
static const float CONFIDENCE_SHARE = 0.15f;

struct method {
    aubio_tempo_t *tempo;
    uint32_t fed_samples; /* wraps just as aubio's count does, so only differences are used */
};

struct aubio_tracker {
    struct method methods[METHOD_COUNT];
    enum CLOCK_AUBIO_ONSET method;
    int frames_per_sample;
    double slice_frames;
    int64_t end_frame;
    int filled;
    float step[STEP_SAMPLES];
    struct grid line;  /* at the last beat; running from the first */
    int64_t bar_shift; /* from its numbers to those of the bars */
    float confidence;
    struct tempo_range range;
};

struct aubio_tracker *aubio_tracker_new(float work_rate_hz, int frames_per_sample)
{
    struct aubio_tracker *tracker = calloc(1, sizeof *tracker);
    if (!tracker)
        return NULL;
    tracker->frames_per_sample = frames_per_sample;
    tracker->slice_frames = (double)work_rate_hz * frames_per_sample / SLICES_PER_SECOND;
    for (int i = 0; i < METHOD_COUNT; i++) {
        /* Under that name, aubio also takes the threshold that suits specflux. */
        const char *name = i == CLOCK_AUBIO_ONSET_SPECFLUX ? "default" : METHODS[i];
        aubio_tempo_t *tempo =
            new_aubio_tempo(name, WINDOW_SAMPLES, STEP_SAMPLES, (uint_t)lroundf(work_rate_hz));
        if (!tempo) {
            aubio_tracker_free(tracker);
            return NULL;
        }
        aubio_tempo_set_silence(tempo, NEVER_SILENT_DB);
        tracker->methods[i].tempo = tempo;
    }
    return tracker;
}

void aubio_tracker_free(struct aubio_tracker *tracker)
{
    for (int i = 0; tracker && i < METHOD_COUNT; i++)
        if (tracker->methods[i].tempo)
            del_aubio_tempo(tracker->methods[i].tempo);
    free(tracker);
}

/* The line, seen from its beat that is nearest to the frame. */
static struct grid nearest_beat(struct grid line, int64_t frame)
{
    return grid_advanced(line, llround(grid_frames_to(&line, frame) / line.beat_frames));
}

static void take_beat(struct aubio_tracker *tracker, int64_t frame, double beat_frames)
{
    struct grid *line = &tracker->line;
    if (!line->running) {
        *line = (struct grid){.running = true, .frame = frame, .beat_frames = beat_frames};
        return;
    }
    *line = nearest_beat(*line, frame);
    const double error_frames = grid_frames_to(line, frame);
    const bool continues = fabs(error_frames) < NEAR_BEAT * beat_frames &&
                           fabs(line->beat_frames - beat_frames) < NEAR_TEMPO * beat_frames;
    tracker->confidence = lerp(tracker->confidence, continues ? 1 : 0, CONFIDENCE_SHARE);
    if (continues) {
        line->offset_frames += PHASE_SHARE * error_frames;
        line->beat_frames += PERIOD_SHARE * error_frames;
    } else {
        line->offset_frames += error_frames;
        line->beat_frames = beat_frames;
    }
}

static void run_step(struct aubio_tracker *tracker, int64_t end_frame, bool active)
{
    struct method *method = &tracker->methods[tracker->method];
    /* aubio's output is 0 for a beat on a step's first sample, so watch its last beat instead. */
    const uint32_t former_beat = aubio_tempo_get_last(method->tempo);
    float output[2];
    aubio_tempo_do(method->tempo, &(fvec_t){STEP_SAMPLES, tracker->step}, &(fvec_t){2, output});
    method->fed_samples += STEP_SAMPLES;
    const uint32_t beat = aubio_tempo_get_last(method->tempo);
    const uint32_t age_samples = method->fed_samples - beat;
    const double beat_frames =
        (double)aubio_tempo_get_period(method->tempo) * tracker->frames_per_sample;
    const double beat_slices = beat_frames / tracker->slice_frames;
    /* With nothing to go by, aubio gives periods of no length, or of seconds. */
    const bool is_a_tempo =
        beat_slices > 0.1 * SLICES_PER_SECOND && beat_slices < 2 * SLICES_PER_SECOND;
    if (beat != former_beat && active && is_a_tempo)
        take_beat(tracker, end_frame - (int64_t)age_samples * tracker->frames_per_sample,
                  beat_frames);
}

void aubio_tracker_feed(struct aubio_tracker *tracker, const float *samples, int count,
                        int64_t end_frame, enum CLOCK_AUBIO_ONSET method, bool active)
{
    if (method != tracker->method ||
        (double)(end_frame - tracker->end_frame) > tracker->slice_frames) {
        tracker->method = method;
        tracker->line.running = false;
        tracker->confidence = 0;
    }
    tracker->end_frame = end_frame;
    for (int i = 0; i < count; i++) {
        tracker->step[tracker->filled++] = samples[i];
        if (tracker->filled == STEP_SAMPLES) {
            tracker->filled = 0;
            run_step(tracker, end_frame - (int64_t)(count - 1 - i) * tracker->frames_per_sample,
                     active);
        }
    }
}

void aubio_tracker_publish(struct aubio_tracker *tracker, const struct listen_options *options,
                           struct heard *heard)
{
    const struct grid own = heard->grid;
    heard->confidence = tracker->confidence;
    if (!own.running || !tracker->line.running) {
        heard->grid.running = false;
        return;
    }
    const float slices_per_minute = 60.0f * SLICES_PER_SECOND;
    tempo_range_set(&tracker->range, slices_per_minute / options->bpm_max,
                    slices_per_minute / options->bpm_min);
    const int octaves = tempo_range_fold(
        &tracker->range, (float)(tracker->line.beat_frames / tracker->slice_frames));
    struct grid grid = nearest_beat(grid_doubled(tracker->line, octaves), tracker->end_frame);
    grid.meter = own.meter;

    /* aubio knows no bars. While both trackers have the same beats, ours numbers them. */
    const struct grid twin = nearest_beat(own, grid.frame);
    if (fabs(grid.beat_frames - own.beat_frames) < NEAR_TEMPO * own.beat_frames &&
        fabs(grid_frames_to(&twin, grid.frame)) < NEAR_BEAT * own.beat_frames)
        tracker->bar_shift = twin.number - grid.number;
    grid.number += tracker->bar_shift;
    heard->grid = grid;
}
