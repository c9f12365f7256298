/* The clock part's state, which its files share. */
#pragma once

#include "engine/clock/beat_history.h"
#include "engine/clock/clock_fixed.h"
#include "engine/clock/clock_transport.h"

enum source { SOURCE_AUDIO, SOURCE_TRANSPORT, SOURCE_FIXED };

/* The user's corrections to a source. For `audio` they last until the song changes. */
struct corrections {
    int octaves;           /* doubled so many times; halved below 0 */
    bool doubled;          /* the fixed clock was, and its grid has counted since */
    bool marked;           /* a downbeat was marked, so the tracker's bars are overruled */
    bool mark_next;        /* and it is the next beat to be decided */
    bool marked_by_drop;   /* so the mark ends with the track */
    int64_t bars;          /* added to a DAW's bar */
    int beats;             /* and to its beat */
    double beat_frames;    /* the tracker's, in frames, when last it fitted these corrections */
    int64_t strange_beats; /* in a row since then */
};

struct clock {
    enum source source;
    struct grid fixed; /* its beat is the next to be decided */
    struct taps taps;
    struct follower follower;
    struct corrections corrections;
    struct beat_history history;
    double offset_frames;
    struct range bpm_range;
    /* The targets that are sent beats early, in groups of one offset. */
    uint64_t early_targets;
    int forecast_count;
    struct forecast {
        int64_t ahead_frames;
        uint64_t targets;
    } forecasts[TARGETS_MAX];
    /* A drop whose phrase has no beat yet. */
    bool drop_waits;
    int64_t drop_frame;
    /* For the next beat only. */
    bool new_source, jumped;
    double owed_frames; /* how far before the span it may lie */
};

static inline double bpm_of(const struct hop *hop, double beat_frames)
{
    return 60.0 * hop->rate_hz / beat_frames;
}

static inline double fixed_beat_frames(const struct hop *hop)
{
    return 60.0 * hop->rate_hz / settings_number(hop->settings, PARAM_CLOCK_BPM);
}

/* The source's grid, with the user's corrections. */
struct grid clock_grid(const struct clock *clock, const struct hop *hop);

/* That grid, seen from the next beat to be played. */
struct grid clock_next_beat(const struct clock *clock, const struct hop *hop,
                            const struct grid *grid);

/* Shifts a DAW's count, so that the beat of that number becomes 0. */
void clock_count_from(struct clock *clock, int64_t number, int meter);

/* Corrections to the tracker hold while it keeps its tempo. If it only changes its own mind about
 * the multiple, the tempo that the user chose stays. */
void corrections_review(struct corrections *corrections, const struct grid *tracked);

/* Lets a drop of this hop start a phrase, before the hop's beats are decided. */
void phrase_follow(struct clock *clock, struct hop *hop);

/* The next beat's number: the one given, unless a drop has been waiting for this beat. */
int64_t phrase_number(struct clock *clock, const struct hop *hop, const struct grid *next,
                      int64_t number);

void clock_handle_command(void *self, struct hop *hop, const struct command *command,
                          struct outbox *outbox);
