#include "engine/clock/clock_steady.h"

#include "base/numbers.h"

static const double STEER_MAX = 0.03;   /* of the tempo */
static const double FAR_BEATS = 0.25;   /* a larger error would take too long to steer out */
static const double FAR_TEMPO = 0.06;   /* a tracker's tempo that is this far off is another one */
static const double PATIENCE_BEATS = 8; /* a tracker may be far off for so long, and come back */
static const double NEW_TRACK_S = 10;   /* but not this soon after a new track */
static const double SMOOTH_SHARE = 0.2; /* of the steering's time, for the tempo and the error */

static double beats_of(const struct grid *next, int64_t frame)
{
    return (double)next->number + grid_frames_to(next, frame) / next->beat_frames;
}

static void cut(struct steady *steady, const struct grid *next, int64_t frame)
{
    steady->grid.running = true;
    steady->grid.cuts++;
    steady->grid.beats = beats_of(next, frame);
    steady->grid.meter = next->meter;
    steady->grid.beat_frames = steady->beat_frames = next->beat_frames;
    steady->error_beats = steady->astray_beats = 0;
}

static void steer(struct steady *steady, const struct clock_source *source, const struct grid *next,
                  double error_beats, double elapsed_beats)
{
    const double share = MIN(elapsed_beats / (SMOOTH_SHARE * source->steer_beats), 1);
    const bool is_new_tempo = fabs(next->beat_frames / steady->beat_frames - 1) > STEER_MAX;
    if (!source->is_heard && is_new_tempo)
        steady->beat_frames = next->beat_frames;
    steady->beat_frames += share * (next->beat_frames - steady->beat_frames);
    steady->error_beats += share * (error_beats - steady->error_beats);
    steady->astray_beats = 0;
    const double haste = CLAMP(steady->error_beats / source->steer_beats, -STEER_MAX, STEER_MAX);
    steady->grid.beat_frames = steady->beat_frames / (1 + haste);
}

void steady_step(struct steady *steady, const struct hop *hop, const struct clock_source *source,
                 const struct grid *next, bool has_jumped)
{
    struct steady_grid *grid = &steady->grid;
    const double elapsed_beats =
        grid->beat_frames > 0 ? (double)(hop->now - grid->frame) / grid->beat_frames : 0;
    grid->beats += elapsed_beats;
    grid->frame = hop->now;
    grid->rate_hz = hop->rate_hz;
    grid->is_song_position = source->knows == KNOWS_BARS;
    if (hop->heard.hits[HIT_TRACK] > 0)
        steady->track_frame = hop->now + hop_frames(hop, NEW_TRACK_S);
    if (!next->running) {
        grid->running = false;
        return;
    }
    if (!grid->running || has_jumped) {
        cut(steady, next, hop->now);
        return;
    }
    /* Followers go by the bar, so a count that starts again at a bar line is no error. */
    const double error_beats = remainder(beats_of(next, hop->now) - grid->beats, next->meter);
    const bool is_far =
        fabs(error_beats) > FAR_BEATS || next->meter != grid->meter ||
        (source->is_heard && fabs(next->beat_frames / steady->beat_frames - 1) > FAR_TEMPO);
    if (!is_far) {
        steer(steady, source, next, error_beats, elapsed_beats);
        return;
    }
    steady->astray_beats += elapsed_beats;
    if (!source->is_heard || steady->astray_beats > PATIENCE_BEATS ||
        hop->now < steady->track_frame)
        cut(steady, next, hop->now);
}
