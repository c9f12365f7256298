/* The beats that our followers get, whatever the clock's source. The engine posts them after each
 * hop, and any thread reads them without waiting. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/realtime.h"

/* Until `cuts` changes, each one goes on from the last with no step in its beats. */
struct steady_grid {
    int64_t frame;      /* on the engine's time line, near the present */
    double beats;       /* at that frame; 0 and every whole bar is a downbeat. May be negative */
    double beat_frames; /* above 0 once it has run */
    int rate_hz, meter;
    int beat_type;       /* the note that is a beat: 4, unless a DAW is in 6/8 or the like */
    int playback_frames; /* from a frame until it is heard, if that is made up for */
    uint32_t cuts;       /* counts the starts and the jumps */
    bool running;
    bool is_song_position; /* `beats` is a place in a song, and not only in a bar */
    /* Whom to lead: /clock/send_link and the others, but never the one that we follow. */
    bool leads_link, leads_midi, leads_transport;
};

enum { STEADY_GRID_WORDS = sizeof(struct steady_grid) / sizeof(uint64_t) };

/* Zeroed, it holds a grid that is stopped and leads nobody. */
struct steady_board {
    _Atomic uint32_t version; /* odd during a post */
    _Atomic uint64_t words[STEADY_GRID_WORDS];
};

/* One thread only. */
void steady_board_post(struct steady_board *board, const struct steady_grid *grid);

/* In the middle of a post it returns false and leaves `grid` alone: go on with the last one. */
bool steady_board_read(const struct steady_board *board, struct steady_grid *grid) REALTIME;

static inline double steady_grid_beats_at(const struct steady_grid *grid, int64_t frame)
{
    return grid->beats + (double)(frame - grid->frame) / grid->beat_frames;
}

static inline double steady_grid_bpm(const struct steady_grid *grid)
{
    return 60.0 * grid->rate_hz / grid->beat_frames;
}
