#include "engine/clock/clock_grid.h"

#include <assert.h>

#include "base/numbers.h"

/* The least times from one beat to the next, beside that of the source. */
static const double GAP_AT_NEW_SOURCE_BEATS = 0.6;
static const double GAP_AT_JUMP_S = 0.12; /* closer than this, a DAW's loop repeats one beat */
static const double LATE_S = 0.03;        /* a beat that moved this far into the past is played */

struct grid clock_grid(const struct clock *clock, const struct hop *hop)
{
    struct grid grid = clock->source->grid(clock, hop);
    if (!grid.running || clock->source->is_internal)
        return grid;
    const struct corrections *corrections = &clock->corrections;
    grid = grid_doubled(grid, corrections->octaves);
    grid.offset_frames += clock->offset_frames;
    grid.number += corrections->bars * grid.meter + corrections->beats;
    return grid;
}

struct grid clock_next_beat(const struct clock *clock, const struct hop *hop,
                            const struct grid *grid)
{
    assert(grid->running && grid->beat_frames > 0);
    double late = MAX(clock->owed_frames, LATE_S * hop->rate_hz);
    double earliest = grid_frames_to(grid, hop->from) - late;
    /* With an offset, the grid's beats from before the DAW's landing would still lie ahead. */
    if (clock->jumped)
        earliest = MAX(earliest, grid_frames_to(grid, clock->discontinuity.owed_frame) +
                                     clock->offset_frames);
    const struct beat *last = beat_history_last(&clock->history);
    if (last) {
        double gap_frames = clock->new_source ? GAP_AT_NEW_SOURCE_BEATS * grid->beat_frames
                                              : clock->source->least_gap_beats *
                                                    MIN(grid->beat_frames, last->beat_frames);
        if (clock->jumped)
            gap_frames = MIN(gap_frames, GAP_AT_JUMP_S * hop->rate_hz);
        earliest = MAX(earliest, grid_frames_to(grid, last->frame) + gap_frames);
    }
    return grid_advanced(*grid, (int64_t)ceil(earliest / grid->beat_frames));
}

void clock_count_from(struct clock *clock, int64_t number, int meter)
{
    if (clock->source->knows != KNOWS_BARS)
        return;
    struct corrections *corrections = &clock->corrections;
    int64_t shift = corrections->bars * meter + corrections->beats - number;
    corrections->bars = shift / meter;
    corrections->beats = (int)(shift % meter);
}
