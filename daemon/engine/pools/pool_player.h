/* Plays one pool: its triggers, its voices and their rests, and its bed. */
#pragma once

#include "engine/pools/playbacks.h"

/* One of the pool's voices. Its rest is kept as a share of the settings' range, so that a rest
 * under way follows a change of them. */
struct pool_voice {
    int64_t start_frame, end_frame; /* of its last clip */
    float gap_share;                /* from gap_min at 0 to gap_max at 1 */
    float portion;                  /* how much of that rest it takes */
};

struct bed {
    bool running;
    int64_t next_frame;
    struct variation next; /* chosen ahead, since a crossfade must fit both its clips; or NO_CLIP */
};

/* Zeroed, it has no pool. */
struct pool_player {
    int member;
    const struct pool *pool;
    double mean_s, longest_s; /* of the clips */
    uint32_t seed;
    struct random picks, variations, turns;
    int64_t turn_count; /* of the triggers that bring no number of their own */
    int plays_asked;    /* since the last hop */
    bool muted;
    struct bed bed;
    struct pool_voice voices[VOICES_MAX];
    struct picker picker;
};

/* Takes up a member's present pool, settings and seed. Whatever was known of a clip stays with its
 * name. `scratch` has room for POOL_CLIPS_MAX. */
void pool_player_refresh(struct pool_player *player, int member, const struct pool_context *context,
                         int16_t *scratch);

/* The rest are for a pool player with a pool. */
void pool_player_ask(struct pool_player *player);

/* A hop has two steps: what was asked for, which may take over voices, and then the trigger. */
void pool_player_step_asked(struct pool_player *player, const struct pool_context *context);
void pool_player_step_trigger(struct pool_player *player, const struct pool_context *context);

/* A playback of this pool player was withdrawn before it started. */
void pool_player_undo(struct pool_player *player, const struct playback *playback,
                      const struct hop *hop);

/* Fades out the pool's playbacks and lets go of them, and frees every voice. */
void pool_player_let_go(struct pool_player *player, const struct pool_context *context,
                        float fade_s);
