/* Plays one pool: its triggers, its voices and their rests, and its bed. */
#pragma once

#include "engine/playing.h"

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
struct player {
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
void player_refresh(struct player *player, int member, const struct booth *booth, int16_t *scratch);

/* The rest are for a player with a pool. */
void player_ask(struct player *player);

/* A hop has two steps: what was asked for, which may take over voices, and then the trigger. */
void player_step_asked(struct player *player, const struct booth *booth);
void player_step_trigger(struct player *player, const struct booth *booth);

/* A sound of this player was withdrawn before it started. */
void player_undo(struct player *player, const struct sound *sound, const struct moment *moment);

/* Fades out the pool's sounds and lets go of them, and frees every lane. */
void player_let_go(struct player *player, const struct booth *booth, float fade_seconds);
