#include "engine/pools/handles.h"

#include "base/numbers.h"
#include "engine/pools/clip_names.h"
#include "engine/pools/retune.h"

enum { PLACE_ARGUMENTS = 3 };

/* A stop that gives no time takes the clip's fade-out, or this if that is shorter. */
#define STOP_FADE_S 0.02f
#define USUAL_FADE (-1.0f)

static bool is_remembered(const struct handles *handles, int32_t tag)
{
    for (int i = 0; i < handles->count; i++)
        if (handles->tags[i] == tag)
            return true;
    return false;
}

static void remember(struct handles *handles, int32_t tag)
{
    if (is_remembered(handles, tag))
        return;
    handles->tags[handles->next] = tag;
    handles->next = (handles->next + 1) % TAGS_REMEMBERED;
    handles->count = MIN(handles->count + 1, TAGS_REMEMBERED);
}

static bool bears(const struct playback *playback, int32_t tag)
{
    return playback->tagged && playback->tag == tag && playback->member != NO_MEMBER;
}

static void refuse_if_unknown(const struct handles *handles, const struct pool_context *context,
                              const struct command *command, int32_t tag)
{
    if (!is_remembered(handles, tag))
        outbox_refuse(context->outbox, context->hop->now, command,
                      "no sound has the tag %d; give the tag to /pool/NAME/play_at first", tag);
}

static struct source source_at(const struct hop *hop, int member, const double *place)
{
    const int anchor = settings_integer(hop->settings, PARAM_POOL_ANCHOR + member);
    return (struct source){.place = {(float)place[0], (float)place[1], (float)place[2]},
                           .grounded = anchor == POOL_ANCHOR_WORLD};
}

/* A fade that is longer than what is left of a clip takes what is left. */
static void stop(struct pool_player *player, const struct pool_context *context,
                 struct playback *playback, float fade_s)
{
    const struct hop *hop = context->hop;
    if (fade_s == USUAL_FADE)
        fade_s = MAX(playback->variation.fade_out_s, STOP_FADE_S);
    if (playback->start_frame >= hop->from)
        fade_s = 0;
    retune_hold(player, context, playback, fade_s);
    const int64_t former_end = playback->end_frame;
    /* A float's rounding must not carry the fade past the clip's end. */
    const double left_s = (double)(former_end - hop->from - 1) / hop->rate_hz * (1 - 1e-6);
    playbacks_stop(context, playback, (float)CLAMP(left_s, 0, fade_s));
    pool_player_follow_end(player, playback, former_end);
}

/* False, and refused, if the name does not pick one of the pool's files. */
static bool find_file(const struct pool *pool, const struct pool_context *context,
                      const struct command *command, int *clip)
{
    const int64_t now = context->hop->now;
    const char *name = command->value.text;
    const int matches = clip_names_match(pool, name, clip);
    if (pool->generator)
        outbox_refuse(context->outbox, now, command,
                      "the pool has a generator and no files; use play_at");
    else if (matches == 0)
        outbox_refuse(context->outbox, now, command,
                      "the pool has no file \"%.34s\"; give a name as /clip/start has it", name);
    else if (matches > 1)
        outbox_refuse(context->outbox, now, command,
                      "%d files match \"%.34s\"; give the whole path within the pool", matches,
                      name);
    return matches == 1;
}

/* A game that starts a loop again, as after its own restart, does not mean to have two. */
static void stop_held(struct pool_player *player, const struct pool_context *context, int32_t tag)
{
    for (int i = 0; i < context->playbacks->count; i++) {
        struct playback *playback = &context->playbacks->list[i];
        if (bears(playback, tag) && playback->member == player->member &&
            playback->variation.excerpt.held)
            stop(player, context, playback, USUAL_FADE);
    }
}

void handles_play(struct handles *handles, struct pool_player *player,
                  const struct pool_context *context, const struct command *command)
{
    const struct hop *hop = context->hop;
    const bool names_file = command->id == COMMAND_POOL_PLAY_FILE;
    const int first = names_file ? 1 : 0, given = command->given - first;
    struct play play = {.tagged = given > PLACE_ARGUMENTS, .names_clip = names_file};
    if (given > 0 && given < PLACE_ARGUMENTS) {
        outbox_refuse(context->outbox, hop->now, command,
                      "the place is cut short; give all of x, y and z, or none");
        return;
    }
    if (names_file && !find_file(player->pool, context, command, &play.clip))
        return;
    const struct source source = source_at(hop, player->member, command->numbers + first);
    if (given > 0)
        play.source = &source;
    if (play.tagged) {
        play.tag = (int32_t)command->numbers[first + PLACE_ARGUMENTS];
        remember(handles, play.tag);
        stop_held(player, context, play.tag);
    }
    if (!pool_player_play(player, context, &play))
        outbox_refuse(context->outbox, hop->now, command,
                      "more sounds start at once than there are voices; raise the pool's voices");
}

void handles_move(const struct handles *handles, const struct pool_context *context,
                  const struct command *command)
{
    const struct hop *hop = context->hop;
    const int32_t tag = (int32_t)command->numbers[0];
    const double seconds = command->numbers[1 + PLACE_ARGUMENTS];
    bool found = false;
    for (int i = 0; i < context->playbacks->count; i++) {
        const struct playback *playback = &context->playbacks->list[i];
        if (!bears(playback, tag))
            continue;
        const struct source goal = source_at(hop, playback->member, command->numbers + 1);
        voices_move(context->outbox, hop, playback->voice_id, &goal, hop_frames(hop, seconds));
        found = true;
    }
    if (!found)
        refuse_if_unknown(handles, context, command, tag);
}

static float fade_given_s(const struct command *command, int position)
{
    return command->given > position ? (float)command->numbers[position] : USUAL_FADE;
}

void handles_stop(const struct handles *handles, struct pool_player *players,
                  const struct pool_context *context, const struct command *command)
{
    const int32_t tag = (int32_t)command->numbers[0];
    bool found = false;
    for (int i = 0; i < context->playbacks->count; i++) {
        struct playback *playback = &context->playbacks->list[i];
        if (!bears(playback, tag))
            continue;
        stop(&players[playback->member], context, playback, fade_given_s(command, 1));
        found = true;
    }
    if (!found)
        refuse_if_unknown(handles, context, command, tag);
}

void handles_stop_pool(struct pool_player *player, const struct pool_context *context,
                       const struct command *command)
{
    for (int i = 0; i < context->playbacks->count; i++)
        if (context->playbacks->list[i].member == player->member)
            stop(player, context, &context->playbacks->list[i], fade_given_s(command, 0));
    player->bed.running = false;
    player->plays_asked = player->thunder.count = 0;
    player->halted = true;
}
