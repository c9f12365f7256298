#include "engine/pools/pool_player.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "engine/pools/clip_names.h"

#define MUTE_S 0.05f
#define REMOVAL_S 1.0f

/* Voices. */

static struct pool_voice idle_voice(const struct hop *hop)
{
    const int64_t long_ago = hop->now - hop->rate_hz;
    return (struct pool_voice){.start_frame = long_ago, .end_frame = long_ago};
}

int64_t pool_player_ready_frame(const struct pool_player *player, const struct hop *hop, int voice)
{
    const struct pool_voice *last = &player->voices[voice];
    const struct range gap = settings_range(hop->settings, PARAM_POOL_GAP_MIN + player->member,
                                            PARAM_POOL_GAP_MAX + player->member);
    const double gap_frames = (double)lerp(gap.low, gap.high, last->gap_share) * hop->rate_hz;
    const double added_frames = (double)pool_number(player, hop, PARAM_POOL_GAP_BY_LENGTH) *
                                (double)(last->end_frame - last->start_frame);
    return last->end_frame + (int64_t)(last->portion * (gap_frames + added_frames) + 0.5);
}

void pool_player_occupy(struct pool_player *player, int voice, int64_t start_frame,
                        int64_t end_frame)
{
    player->voices[voice] = (struct pool_voice){.start_frame = start_frame,
                                                .end_frame = end_frame,
                                                .gap_share = random_bell(&player->turns, 0, 1),
                                                .portion = 1};
}

void pool_player_follow_end(struct pool_player *player, const struct playback *playback,
                            int64_t former_end)
{
    if (playback->voice != BED_VOICE && player->voices[playback->voice].end_frame == former_end)
        player->voices[playback->voice].end_frame = playback->end_frame;
}

static int draw_clip(struct pool_player *player, const struct pool_context *context, int64_t frame)
{
    struct clip_set sounding;
    playbacks_clips(context->playbacks, player->member, frame, &sounding);
    return picker_draw(&player->picker, pool_integer(player, context->hop, PARAM_POOL_PICKER),
                       player->pool->weights, &sounding, &player->picks);
}

bool pool_player_start(struct pool_player *player, const struct pool_context *context,
                       struct playback playback, const struct play *play, bool steal)
{
    const struct hop *hop = context->hop;
    assert(player->pool && playback.voice >= 0 && playback.voice < VOICES_MAX);
    const int clip =
        play->names_clip ? play->clip : draw_clip(player, context, playback.start_frame);
    const struct region region =
        play->region ? *play->region : region_of_pool(hop->settings, player->member);
    const struct excerpt excerpt =
        excerpt_draw(hop, player->member, clip, play->tagged ? EXCERPT_TAGGED : EXCERPT_ALONE,
                     &player->slices, &player->variations);
    playback.member = player->member;
    playback.tagged = play->tagged;
    playback.tag = play->tag;
    playback.variation =
        variation_draw(hop, player->member, clip, &excerpt, &region, &player->variations);
    if (play->source)
        playback.variation.source = *play->source;
    if (!playbacks_start(context, &playback, steal)) {
        if (!play->names_clip)
            picker_put_back(&player->picker, clip);
        return false;
    }
    pool_player_occupy(player, playback.voice, playback.start_frame, playback.end_frame);
    return true;
}

/* Plays. */

bool pool_player_turn_counts(struct pool_player *player, const struct hop *hop, int64_t number)
{
    const int every = pool_integer(player, hop, PARAM_POOL_EVERY);
    return (number - pool_integer(player, hop, PARAM_POOL_OFFSET)) % every == 0 &&
           random_unit(&player->turns) < pool_number(player, hop, PARAM_POOL_CHANCE);
}

void pool_player_ask(struct pool_player *player, const struct hop *hop)
{
    const bool only_resumes = player->halted && player->trigger != POOL_TRIGGER_MANUAL;
    player->halted = false;
    if (!only_resumes && player->plays_asked < VOICES_MAX)
        player->asked_regions[player->plays_asked++] =
            region_of_pool(hop->settings, player->member);
}

/* A voice that is silent at hop.from, or else one whose clip was stopped and is fading out, or else
 * the one whose clip is oldest. */
static int voice_to_reuse(const struct pool_player *player, const struct pool_context *context)
{
    const struct hop *hop = context->hop;
    const int count = pool_integer(player, hop, PARAM_POOL_VOICES);
    int oldest = 0;
    for (int voice = 0; voice < count; voice++) {
        if (player->voices[voice].end_frame <= hop->from)
            return voice;
        if (player->voices[voice].start_frame < player->voices[oldest].start_frame)
            oldest = voice;
    }
    for (int i = 0; i < context->playbacks->count; i++) {
        const struct playback *playback = &context->playbacks->list[i];
        if (playback->member == player->member && playback->stopped &&
            playback->voice != BED_VOICE && playback->voice < count &&
            playback->end_frame == player->voices[playback->voice].end_frame)
            return playback->voice;
    }
    return oldest;
}

/* Plays of one hop start on one frame, so those past the pool's voices could never be heard. */
bool pool_player_play(struct pool_player *player, const struct pool_context *context,
                      const struct play *play)
{
    const struct hop *hop = context->hop;
    if (player->trigger == POOL_TRIGGER_MANUAL &&
        !pool_player_turn_counts(player, hop, player->turn_count++))
        return true;
    const struct playback playback = {.voice = voice_to_reuse(player, context),
                                      .start_frame = hop->from};
    const struct pool_voice *voice = &player->voices[playback.voice];
    if (voice->start_frame >= hop->from && voice->end_frame > hop->from)
        return false;
    return pool_player_start(player, context, playback, play, true);
}

void pool_player_step_asked(struct pool_player *player, const struct pool_context *context)
{
    const int asked = player->muted ? 0 : player->plays_asked;
    player->plays_asked = 0;
    for (int i = 0; i < asked; i++)
        if (!pool_player_play(player, context, &(struct play){.region = &player->asked_regions[i]}))
            return;
}

void pool_player_undo(struct pool_player *player, const struct playback *playback,
                      const struct hop *hop)
{
    if (player->voices[playback->voice].start_frame == playback->start_frame)
        player->voices[playback->voice] = idle_voice(hop);
    if (playback->variation.clip != NO_CLIP)
        picker_put_back(&player->picker, playback->variation.clip);
}

/* Changes of settings and pools. */

static void fall_idle(struct pool_player *player, const struct hop *hop)
{
    player->bed.running = player->halted = false;
    player->thunder.count = 0;
    for (int voice = 0; voice < VOICES_MAX; voice++)
        player->voices[voice] = idle_voice(hop);
}

void pool_player_let_go(struct pool_player *player, const struct pool_context *context,
                        float fade_s)
{
    for (int i = 0; i < context->playbacks->count; i++) {
        struct playback *playback = &context->playbacks->list[i];
        if (playback->member == player->member) {
            playbacks_stop(context, playback, fade_s);
            playback->member = NO_MEMBER;
        }
    }
    fall_idle(player, context->hop);
}

static void mute(struct pool_player *player, const struct pool_context *context)
{
    for (int i = 0; i < context->playbacks->count; i++)
        if (context->playbacks->list[i].member == player->member)
            playbacks_stop(context, &context->playbacks->list[i], MUTE_S);
    fall_idle(player, context->hop);
}

static struct random named_stream(const struct pool_player *player, const char *purpose)
{
    char name[2 * NAME_SIZE];
    snprintf(name, sizeof name, "pool %s %s", player->pool->name, purpose);
    return random_stream(player->seed, name);
}

static void reseed(struct pool_player *player, uint32_t seed)
{
    player->seed = seed;
    player->picks = named_stream(player, "picks");
    player->variations = named_stream(player, "takes");
    player->turns = named_stream(player, "turns");
}

static void measure_clips(struct pool_player *player)
{
    player->mean_s = player->pool->generator ? excerpt_usual_piece_s(player->pool) : 0;
    player->longest_s = 0;
    for (int i = 0; i < player->pool->count; i++) {
        const double seconds =
            (double)player->pool->clips[i]->frames / player->pool->clips[i]->rate_hz;
        player->mean_s += seconds / player->pool->count;
        player->longest_s = MAX(player->longest_s, seconds);
    }
}

static void renumber(int *clip, const int16_t *new_indices)
{
    if (*clip != NO_CLIP)
        *clip = new_indices[*clip];
}

static void carry_over(struct pool_player *player, const struct pool *pool,
                       struct playbacks *playbacks, int16_t *new_indices)
{
    for (int i = 0; i < player->picker.count; i++)
        new_indices[i] = (int16_t)clip_names_find(pool, clip_names_at(player->pool, i));
    picker_renumber(&player->picker, new_indices, clip_names_count(pool), &player->picks);
    renumber(&player->bed.next.clip, new_indices);
    for (int age = 0; age < player->slices.count; age++)
        renumber(&player->slices.list[age].clip, new_indices);
    for (int i = 0; i < playbacks->count; i++)
        if (playbacks->list[i].member == player->member)
            renumber(&playbacks->list[i].variation.clip, new_indices);
    player->pool = pool;
    measure_clips(player);
}

static void begin(struct pool_player *player, int member, const struct hop *hop)
{
    player->member = member;
    player->pool = &hop->pools->members[member];
    player->turn_count = player->plays_asked = player->slices.count = 0;
    player->silent_hops = 0;
    player->picker.count = player->picker.recent_count = player->picker.gathered = 0;
    player->bed.next.clip = NO_CLIP;
    fall_idle(player, hop);
    reseed(player, settings_seed(hop->settings, PARAM_SEED_POOLS));
}

void pool_player_refresh(struct pool_player *player, int member, const struct pool_context *context,
                         int16_t *scratch)
{
    const struct hop *hop = context->hop;
    const struct pool *pool = &hop->pools->members[member];
    if (player->pool && player->pool != pool &&
        (clip_names_count(pool) == 0 || player->pool->generator != pool->generator ||
         strcmp(player->pool->name, pool->name) != 0)) {
        pool_player_let_go(player, context, REMOVAL_S);
        player->pool = NULL;
    }
    if (clip_names_count(pool) == 0)
        return;
    const bool changed = player->pool != pool;
    if (!player->pool)
        begin(player, member, hop);
    if (player->seed != settings_seed(hop->settings, PARAM_SEED_POOLS))
        reseed(player, settings_seed(hop->settings, PARAM_SEED_POOLS));
    if (changed)
        carry_over(player, pool, context->playbacks, scratch);

    const enum POOL_TRIGGER trigger = pool_integer(player, hop, PARAM_POOL_TRIGGER);
    const bool muted = pool_integer(player, hop, PARAM_POOL_MUTE);
    if (muted && !player->muted)
        mute(player, context);
    if (trigger != player->trigger || muted != player->muted)
        player->halted = false;
    player->trigger = trigger;
    player->muted = muted;
}
