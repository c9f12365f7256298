/* The part that plays the pools: a pool player for each, and one list of what they have playing. */
#include <math.h>
#include <string.h>

#include "engine/part.h"
#include "engine/pools/handles.h"
#include "engine/pools/pool_state.h"
#include "engine/pools/retune.h"
#include "engine/pools/triggers.h"

struct clips {
    int count;
    /* The players that have a pool, in the order of its name. */
    struct pool_player *present[POOLS_MAX];
    struct playbacks playbacks;
    struct handles handles;
    float bpm;                             /* that the sounding clips are fitted to */
    struct key key;                        /* that the sounding clips are tuned to */
    struct pool_player players[POOLS_MAX]; /* by member index */
    int16_t scratch[POOL_CLIPS_MAX];
};

/* Ids, and who gets the last voice, must not depend on the order in which pools came to be. */
static void list_player(struct clips *clips, struct pool_player *player)
{
    int index = clips->count++;
    for (; index > 0 && strcmp(clips->present[index - 1]->pool->name, player->pool->name) > 0;
         index--)
        clips->present[index] = clips->present[index - 1];
    clips->present[index] = player;
}

static void clips_refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    struct clips *clips = self;
    const struct pool_context context = {
        .hop = hop, .outbox = outbox, .playbacks = &clips->playbacks};
    bool pools_changed = false;
    for (int member = 0; member < POOLS_MAX; member++) {
        const struct pool *former = clips->players[member].pool;
        pool_player_refresh(&clips->players[member], member, &context, clips->scratch);
        if (clips->players[member].pool != former)
            pools_changed = true;
        if (clips->players[member].pool)
            retune_pool(&clips->players[member], &context);
    }
    playbacks_follow_settings(&context);
    if (!pools_changed)
        return;
    clips->count = 0;
    for (int member = 0; member < POOLS_MAX; member++)
        if (clips->players[member].pool)
            list_player(clips, &clips->players[member]);
}

static void handle_pool_command(struct clips *clips, const struct pool_context *context,
                                const struct command *command)
{
    const struct hop *hop = context->hop;
    struct pool_player *player = &clips->players[command->member];
    if (!player->pool)
        outbox_refuse(context->outbox, hop->now, command, "the pool is no longer loaded");
    else if (command->id == COMMAND_POOL_STOP)
        handles_stop_pool(player, context, command);
    else if (player->muted)
        outbox_refuse(context->outbox, hop->now, command,
                      "the pool is muted; set its mute to 0 first");
    else if (command->id == COMMAND_POOL_PLAY)
        pool_player_ask(player, hop);
    else
        handles_play(&clips->handles, player, context, command);
}

static void clips_handle_command(void *self, struct hop *hop, const struct command *command,
                                 struct outbox *outbox)
{
    struct clips *clips = self;
    const struct pool_context context = {
        .hop = hop, .outbox = outbox, .playbacks = &clips->playbacks};
    switch (command->id) {
    case COMMAND_POOL_PLAY:
    case COMMAND_POOL_PLAY_AT:
    case COMMAND_POOL_PLAY_FILE:
    case COMMAND_POOL_STOP:
        handle_pool_command(clips, &context, command);
        break;
    case COMMAND_CLIP_MOVE:
        handles_move(&clips->handles, &context, command);
        break;
    case COMMAND_CLIP_STOP:
        handles_stop(&clips->handles, clips->players, &context, command);
        break;
    default:
        break;
    }
}

/* Newest first, so that the clips go back in line in the order in which they left it. */
static void withdraw(struct clips *clips, const struct pool_context *context)
{
    for (int i = clips->playbacks.count - 1; i >= 0; i--) {
        struct playback *playback = &clips->playbacks.list[i];
        if (playbacks_withdraw(context, playback) && playback->member != NO_MEMBER)
            pool_player_undo(&clips->players[playback->member], playback, context->hop);
    }
}

static void follow_key(struct clips *clips, const struct pool_context *context)
{
    const struct key *key = &context->hop->heard.key;
    if (key_sounds_alike(key, &clips->key))
        return;
    clips->key = *key;
    for (int i = 0; i < clips->count; i++)
        retune_pool(clips->present[i], context);
}

static void follow_tempo(struct clips *clips, const struct pool_context *context)
{
    if (context->hop->beats.bpm == clips->bpm)
        return;
    clips->bpm = context->hop->beats.bpm;
    for (int i = 0; i < clips->count; i++)
        if (pool_number(clips->present[i], context->hop, PARAM_POOL_BEATS) > 0)
            retune_pool(clips->present[i], context);
}

static void hold(struct clips *clips, const struct pool_context *context)
{
    for (int i = 0; i < clips->playbacks.count; i++) {
        struct playback *playback = &clips->playbacks.list[i];
        if (playback->variation.excerpt.held && playback->member != NO_MEMBER)
            retune_hold(&clips->players[playback->member], context, playback,
                        playback->variation.fade_out_s);
    }
}

/* Ends are sent after plays, which may bring them forward, and before triggers, so that a clip's
 * end comes before the start of one that follows it on the same frame. */
static void clips_step(void *self, struct hop *hop, struct outbox *outbox)
{
    struct clips *clips = self;
    const struct pool_context context = {
        .hop = hop, .outbox = outbox, .playbacks = &clips->playbacks};
    if (hop->beats.withdrawn)
        withdraw(clips, &context);
    follow_key(clips, &context);
    follow_tempo(clips, &context);
    hold(clips, &context);
    for (int i = 0; i < clips->count; i++)
        if (clips->present[i]->plays_asked > 0)
            pool_player_step_asked(clips->present[i], &context);
    playbacks_send_ends(&context);
    const int listed = clips->playbacks.count;
    for (int i = 0; i < clips->count; i++)
        triggers_step(clips->present[i], &context);
    if (clips->playbacks.count != listed)
        playbacks_send_ends(&context);
}

static void clips_save(const void *self, const struct hop *hop, struct archive *archive)
{
    const struct clips *clips = self;
    archive_begin(archive, "clips");
    archive_put_number(archive, clips->playbacks.next_id);
    for (int i = 0; i < clips->count; i++)
        pool_state_save(clips->present[i], &clips->playbacks, hop, archive);
}

/* Whatever sounds has ended before the ids go on from the saved run's. */
static void clips_load(void *self, struct hop *hop, const struct archive *archive,
                       struct outbox *outbox)
{
    struct clips *clips = self;
    const struct pool_context context = {
        .hop = hop, .outbox = outbox, .playbacks = &clips->playbacks};
    for (int i = 0; i < clips->playbacks.count; i++)
        playbacks_dismiss(&context, &clips->playbacks.list[i], STATE_CROSSFADE_S);
    clips->bpm = NAN; /* The saved clips may have been fitted to another tempo. */
    struct record record = {archive};
    if (record_next(&record, "clips"))
        clips->playbacks.next_id = (int)record_number(&record, 0, COUNTER_WRAP - 1, 0);
    for (int i = 0; i < clips->count; i++) {
        pool_player_let_go(clips->present[i], &context, STATE_CROSSFADE_S);
        pool_state_load(clips->present[i], &context, archive, clips->scratch);
    }
}

const struct part clips_part = {
    .bytes = sizeof(struct clips),
    .refresh_on = {"/pool", "/seed"},
    .refresh = clips_refresh,
    .handle_command = clips_handle_command,
    .step = clips_step,
    .save = clips_save,
    .load = clips_load,
};
