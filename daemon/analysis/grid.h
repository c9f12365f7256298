/* Even beats, as they are now expected: what the tracker and every other source give the clock. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* One beat falls at `frame + offset_frames`, and the others whole periods from it. Only
 * differences of frames are ever rounded, so running time costs no precision. */
struct grid {
    bool running;
    int64_t frame;
    double offset_frames, beat_frames;
    int64_t number; /* of that beat; a multiple of the meter is a downbeat */
    int meter;
};

/* From the grid's beat to the frame. */
static inline double grid_frames_to(const struct grid *grid, int64_t frame)
{
    return (double)(frame - grid->frame) - grid->offset_frames;
}

/* The same grid, seen from the beat that is so many later. `frame` is the nearest to that beat. */
static inline struct grid grid_advanced(struct grid grid, int64_t beats)
{
    double offset = grid.offset_frames + (double)beats * grid.beat_frames;
    int64_t whole = llround(offset);
    grid.frame += whole;
    grid.offset_frames = offset - (double)whole;
    grid.number += beats;
    return grid;
}

/* Doubles the tempo so many times, or below 0 halves it, keeping the beats of even number. */
static inline struct grid grid_doubled(struct grid grid, int octaves)
{
    int factor = 1 << abs(octaves);
    if (octaves < 0) {
        grid = grid_advanced(grid, -(grid.number % factor));
        grid.number /= factor;
        grid.beat_frames *= factor;
    } else {
        grid.number *= factor;
        grid.beat_frames /= factor;
    }
    return grid;
}
