/* Which part of a clip is played this time: all of it, a slice, or its loop. Of a generator, it is
 * a piece with a seed of its own. */
#pragma once

#include "base/random.h"
#include "engine/hop.h"

/* The most that `slice` and `slice_spread` add up to. */
#define EXCERPT_MAX_S 7200.0f

/* A seed has as many bits as a saved number holds with ease. */
enum { EXCERPT_SEED_BITS = 48 };

/* Zeroed, it is the whole clip. Times are the clip's own, before any change of speed. */
struct excerpt {
    double start_s;
    double length_s; /* 0 for all of the clip; it counts for nothing while the excerpt is held */
    bool loops;
    bool held; /* it goes on until it is stopped */
    uint64_t seed;
};

enum excerpt_use {
    EXCERPT_ALONE,
    EXCERPT_TAGGED, /* someone can stop it */
    EXCERPT_BED_OPENING,
    EXCERPT_BED,
};

enum { SLICES_REMEMBERED = 256 };

/* The slices that a pool has played, newest first. Their ends are shares of the clip's length. */
struct slice_history {
    int count;
    struct slice {
        int clip; /* or NO_CLIP */
        float from, until;
    } list[SLICES_REMEMBERED];
};

/* A pool that plays whole files takes nothing from the random stream. */
struct excerpt excerpt_draw(const struct hop *hop, int member, int clip, enum excerpt_use use,
                            struct slice_history *history, struct random *random);

/* Whether it is a loop that the pool no longer calls for. */
bool excerpt_is_outdated(const struct excerpt *excerpt, const struct hop *hop, int member,
                         bool in_bed);

/* The frames that go round: the file's loop, or all of a file that has none. */
struct clip_span {
    int64_t first_frame, frames;
};

struct clip_span excerpt_loop(const struct clip *clip);

/* The frames that are played, within the clip unless it loops. `trimmed` leaves out silent ends. */
struct clip_span excerpt_span(const struct excerpt *excerpt, const struct clip *clip, bool trimmed);

/* How long a piece of the pool's generator lasts if `slice` does not say. */
float excerpt_usual_piece_s(const struct pool *pool);
