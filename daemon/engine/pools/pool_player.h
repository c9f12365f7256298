/* Plays one pool: its voices and their rests, and what is asked of it. */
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

enum { THUNDER_DUE_MAX = 8 };

/* The flashes of lightning whose thunder has yet to arrive. */
struct due_thunder {
    int count;
    struct flash {
        int64_t heard_frame;
        float nearness; /* 0..1 */
    } flashes[THUNDER_DUE_MAX];
};

/* A generator that has been at no strength for this long has faded away, and its bed stops. */
enum { SILENT_HOPS_MAX = 5 * HOPS_PER_SECOND };

/* Zeroed, it has no pool. */
struct pool_player {
    int member;
    const struct pool *pool;
    double mean_s, longest_s; /* of the clips */
    uint32_t seed;
    struct random picks, variations, turns;
    int64_t turn_count;                      /* of the triggers that bring no number of their own */
    int plays_asked;                         /* since the last hop */
    struct region asked_regions[VOICES_MAX]; /* as they were when each was asked for */
    bool muted;
    bool halted; /* by /pool/NAME/stop: its trigger starts nothing */
    enum POOL_TRIGGER trigger;
    int silent_hops; /* for which its generator has had no strength */
    struct due_thunder thunder;
    struct slice_history slices;
    struct bed bed;
    struct pool_voice voices[VOICES_MAX];
    struct picker picker;
};

/* Takes up a member's present pool, settings and seed. Whatever was known of a clip stays with its
 * name. `scratch` has room for POOL_CLIPS_MAX. */
void pool_player_refresh(struct pool_player *player, int member, const struct pool_context *context,
                         int16_t *scratch);

/* `slot` is that of member 0, as PARAM_POOL_VOICES. */
static inline float pool_number(const struct pool_player *player, const struct hop *hop, int slot)
{
    return settings_number(hop->settings, slot + player->member);
}

static inline int pool_integer(const struct pool_player *player, const struct hop *hop, int slot)
{
    return settings_integer(hop->settings, slot + player->member);
}

/* The rest are for a pool player with a pool. */
void pool_player_ask(struct pool_player *player, const struct hop *hop);

/* A hop's first step: what was asked for, which may take over voices. Its trigger comes second. */
void pool_player_step_asked(struct pool_player *player, const struct pool_context *context);

/* What is settled about a play. Zeroed, it leaves everything to the pool. */
struct play {
    bool names_clip, tagged;
    int clip;
    int32_t tag;
    const struct source *source;
    const struct region *region;
};

/* Plays a clip from hop.from, taking over the oldest voice if none is free. False if there is no
 * room, as when every voice starts on that frame. */
bool pool_player_play(struct pool_player *player, const struct pool_context *context,
                      const struct play *play);

/* Starts a clip in the playback's voice, at its frame. */
bool pool_player_start(struct pool_player *player, const struct pool_context *context,
                       struct playback playback, const struct play *play, bool steal);

/* The voice is busy between those frames, and then has a newly drawn rest. */
void pool_player_occupy(struct pool_player *player, int voice, int64_t start_frame,
                        int64_t end_frame);

/* When the voice's rest is over. */
int64_t pool_player_ready_frame(const struct pool_player *player, const struct hop *hop, int voice);

/* Whether the trigger with that number passes `every`, `offset` and `chance`. */
bool pool_player_turn_counts(struct pool_player *player, const struct hop *hop, int64_t number);

/* The end of a playback has moved, and that of its voice goes with it. */
void pool_player_follow_end(struct pool_player *player, const struct playback *playback,
                            int64_t former_end);

/* A playback of this pool player was withdrawn before it started. */
void pool_player_undo(struct pool_player *player, const struct playback *playback,
                      const struct hop *hop);

/* Fades out the pool's playbacks and lets go of them, and frees every voice. */
void pool_player_let_go(struct pool_player *player, const struct pool_context *context,
                        float fade_s);
