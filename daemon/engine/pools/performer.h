/* Plays one pool: its triggers, its voices and their rests, and its bed. */
#pragma once

#include "engine/pools/playing.h"

/* One of the pool's voices. Its rest is kept as a share of the settings' range, so that a rest
 * under way follows a change of them. */
struct lane {
    int64_t start_frame, end_frame; /* of its last clip */
    float gap_share;                /* from gap_min at 0 to gap_max at 1 */
    float portion;                  /* how much of that rest it takes */
};

struct bed {
    bool running;
    int64_t next_frame;
    struct take next; /* chosen ahead, since a crossfade must fit both its clips; or NO_CLIP */
};

/* Zeroed, it has no pool. */
struct performer {
    int member;
    const struct pool *pool;
    double mean_seconds, longest_seconds; /* of the clips */
    uint32_t seed;
    struct random picks, takes, turns;
    int64_t turn_count; /* of the triggers that bring no number of their own */
    int plays_asked;    /* since the last hop */
    bool muted;
    struct bed bed;
    struct lane lanes[VOICES_MAX];
    struct picker picker;
};

/* Takes up a member's present pool, settings and seed. Whatever was known of a clip stays with its
 * name. `scratch` has room for POOL_CLIPS_MAX. */
void performer_refresh(struct performer *performer, int member, const struct booth *booth,
                       int16_t *scratch);

/* The rest are for a performer with a pool. */
void performer_ask(struct performer *performer);

/* A hop has two steps: what was asked for, which may take over voices, and then the trigger. */
void performer_step_asked(struct performer *performer, const struct booth *booth);
void performer_step_trigger(struct performer *performer, const struct booth *booth);

/* A sound of this performer was withdrawn before it started. */
void performer_undo(struct performer *performer, const struct sound *sound, const struct hop *hop);

/* Fades out the pool's sounds and lets go of them, and frees every lane. */
void performer_let_go(struct performer *performer, const struct booth *booth, float fade_seconds);
