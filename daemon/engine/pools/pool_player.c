#include "engine/pools/pool_player.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "engine/pools/bed.h"

/* Rounding must not make a clip that is cut to the length of a bar miss the next bar. */
enum { ROUNDING_FRAMES = 2 };

#define MUTE_S 0.05f
#define REMOVAL_S 1.0f

/* `slot` is that of member 0, as PARAM_POOL_VOICES. */
static float own_number(const struct pool_player *player, const struct hop *hop, int slot)
{
    return settings_number(hop->settings, slot + player->member);
}

static int own_integer(const struct pool_player *player, const struct hop *hop, int slot)
{
    return settings_integer(hop->settings, slot + player->member);
}

/* Voices. */

static struct pool_voice idle_voice(const struct hop *hop)
{
    const int64_t long_ago = hop->now - hop->rate_hz;
    return (struct pool_voice){.start_frame = long_ago, .end_frame = long_ago};
}

static int64_t ready_frame(const struct pool_player *player, const struct hop *hop,
                           const struct pool_voice *voice)
{
    const struct range gap = settings_range(hop->settings, PARAM_POOL_GAP_MIN + player->member,
                                            PARAM_POOL_GAP_MAX + player->member);
    const double gap_frames = (double)lerp(gap.low, gap.high, voice->gap_share) * hop->rate_hz;
    const double added_frames = (double)own_number(player, hop, PARAM_POOL_GAP_BY_LENGTH) *
                                (double)(voice->end_frame - voice->start_frame);
    return voice->end_frame + (int64_t)(voice->portion * (gap_frames + added_frames) + 0.5);
}

static void occupy(struct pool_player *player, int voice, int64_t start_frame, int64_t end_frame)
{
    player->voices[voice] = (struct pool_voice){.start_frame = start_frame,
                                                .end_frame = end_frame,
                                                .gap_share = random_bell(&player->turns, 0, 1),
                                                .portion = 1};
}

/* Draws a clip and starts it in the playback's voice, at its frame. `source` may be NULL. */
static bool start(struct pool_player *player, const struct pool_context *context,
                  struct playback playback, const struct source *source, bool steal)
{
    const struct hop *hop = context->hop;
    assert(player->pool && playback.voice >= 0 && playback.voice < VOICES_MAX);
    struct clip_set sounding;
    playbacks_clips(context->playbacks, player->member, playback.start_frame, &sounding);
    const int clip = picker_draw(&player->picker, own_integer(player, hop, PARAM_POOL_PICKER),
                                 player->pool->weights, &sounding, &player->picks);
    playback.member = player->member;
    playback.variation = variation_draw(hop, player->member, clip, &player->variations);
    if (source)
        playback.variation.source = *source;
    if (!playbacks_start(context, &playback, steal)) {
        picker_put_back(&player->picker, clip);
        return false;
    }
    occupy(player, playback.voice, playback.start_frame, playback.end_frame);
    return true;
}

/* Triggers. */

/* Whether the trigger with that number passes `every`, `offset` and `chance`. */
static bool turn_counts(struct pool_player *player, const struct hop *hop, int64_t number)
{
    const int every = own_integer(player, hop, PARAM_POOL_EVERY);
    return (number - own_integer(player, hop, PARAM_POOL_OFFSET)) % every == 0 &&
           random_unit(&player->turns) < own_number(player, hop, PARAM_POOL_CHANCE);
}

/* A trigger that finds every voice sounding or resting is lost. */
static void fire(struct pool_player *player, const struct pool_context *context, int64_t number,
                 int64_t frame, bool on_beat, const struct source *source)
{
    if (!turn_counts(player, context->hop, number))
        return;
    for (int voice = 0; voice < own_integer(player, context->hop, PARAM_POOL_VOICES); voice++)
        if (ready_frame(player, context->hop, &player->voices[voice]) <= frame + ROUNDING_FRAMES) {
            const struct playback playback = {
                .voice = voice, .start_frame = frame, .on_beat = on_beat};
            start(player, context, playback, source, false);
            return;
        }
}

static void step_free_voice(struct pool_player *player, const struct pool_context *context,
                            int voice)
{
    const struct hop *hop = context->hop;
    int64_t frame = ready_frame(player, hop, &player->voices[voice]);
    if (frame < hop->from - hop->hop_frames) {
        /* It has been idle. Joining somewhere within a rest keeps voices from starting as one. */
        occupy(player, voice, hop->from, hop->from);
        player->voices[voice].portion = random_unit(&player->turns);
        frame = ready_frame(player, hop, &player->voices[voice]);
    }
    frame = MAX(frame, hop->from);
    if (frame >= hop->until)
        return;
    /* A turn that is passed over takes as long as one that is played. */
    if (!turn_counts(player, hop, player->turn_count++) ||
        !start(player, context, (struct playback){.voice = voice, .start_frame = frame}, NULL,
               false))
        occupy(player, voice, frame, frame + hop_frames(hop, player->mean_s));
}

static void step_beats(struct pool_player *player, const struct pool_context *context,
                       bool bars_only)
{
    const struct beats *beats = &context->hop->beats;
    for (const struct beat *beat = beats->list; beat < beats->list + beats->count; beat++)
        if (!bars_only || beat->in_bar == 1)
            fire(player, context, bars_only ? beat->bar : beat->number, beat->frame, true, NULL);
}

static void step_spawns(struct pool_player *player, const struct pool_context *context)
{
    const struct births *births = &context->hop->births;
    for (const struct birth *birth = births->list; birth < births->list + births->count; birth++) {
        struct source source = {.rest_frame = birth->end_frame};
        memcpy(source.place, birth->place, sizeof source.place);
        memcpy(source.velocity, birth->velocity, sizeof source.velocity);
        fire(player, context, player->turn_count++, birth->frame, birth->on_beat, &source);
    }
}

static bool is_active(const struct pool_player *player, const struct hop *hop)
{
    const struct range layers = settings_range(hop->settings, PARAM_POOL_LAYER_MIN + player->member,
                                               PARAM_POOL_LAYER_MAX + player->member);
    return !player->muted && hop->relief.layer >= (int)layers.low &&
           hop->relief.layer <= (int)layers.high &&
           hop_within_hours(hop, own_number(player, hop, PARAM_POOL_HOUR_FROM),
                            own_number(player, hop, PARAM_POOL_HOUR_TO));
}

void pool_player_step_trigger(struct pool_player *player, const struct pool_context *context)
{
    const struct hop *hop = context->hop;
    const enum POOL_TRIGGER trigger =
        is_active(player, hop) ? own_integer(player, hop, PARAM_POOL_TRIGGER) : POOL_TRIGGER_MANUAL;
    if (trigger != POOL_TRIGGER_BED)
        bed_stop(player, context);
    switch (trigger) {
    case POOL_TRIGGER_FREE:
        for (int voice = 0; voice < own_integer(player, hop, PARAM_POOL_VOICES); voice++)
            step_free_voice(player, context, voice);
        break;
    case POOL_TRIGGER_BEAT:
    case POOL_TRIGGER_BAR:
        step_beats(player, context, trigger == POOL_TRIGGER_BAR);
        break;
    case POOL_TRIGGER_ONSET:
        if (hop->heard.hits[HIT_ONSET] > 0)
            fire(player, context, player->turn_count++, hop->from, false, NULL);
        break;
    case POOL_TRIGGER_SPAWN:
        step_spawns(player, context);
        break;
    case POOL_TRIGGER_BED:
        bed_step(player, context);
        break;
    case POOL_TRIGGER_MANUAL:
        break;
    }
}

void pool_player_ask(struct pool_player *player)
{
    player->plays_asked = MIN(player->plays_asked + 1, VOICES_MAX);
}

/* A voice that is silent at hop.from, or else the one whose clip is oldest. */
static int voice_to_reuse(const struct pool_player *player, const struct hop *hop)
{
    int oldest = 0;
    for (int voice = 0; voice < own_integer(player, hop, PARAM_POOL_VOICES); voice++) {
        if (player->voices[voice].end_frame <= hop->from)
            return voice;
        if (player->voices[voice].start_frame < player->voices[oldest].start_frame)
            oldest = voice;
    }
    return oldest;
}

/* Plays of one hop start on one frame, so those past the pool's voices could never be heard. */
void pool_player_step_asked(struct pool_player *player, const struct pool_context *context)
{
    const struct hop *hop = context->hop;
    const int asked = player->muted ? 0 : player->plays_asked;
    const bool is_trigger = own_integer(player, hop, PARAM_POOL_TRIGGER) == POOL_TRIGGER_MANUAL;
    player->plays_asked = 0;
    for (int play = 0; play < asked; play++) {
        if (is_trigger && !turn_counts(player, hop, player->turn_count++))
            continue;
        const struct playback playback = {.voice = voice_to_reuse(player, hop),
                                          .start_frame = hop->from};
        if (player->voices[playback.voice].start_frame >= hop->from &&
            player->voices[playback.voice].end_frame > hop->from)
            return;
        if (!start(player, context, playback, NULL, true))
            return;
    }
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
    player->bed.running = false;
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
    player->mean_s = player->longest_s = 0;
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
        new_indices[i] = (int16_t)pool_find(pool, player->pool->clips[i]->name);
    picker_renumber(&player->picker, new_indices, pool->count, &player->picks);
    renumber(&player->bed.next.clip, new_indices);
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
    player->turn_count = player->plays_asked = 0;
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
        (pool->count == 0 || strcmp(player->pool->name, pool->name) != 0)) {
        pool_player_let_go(player, context, REMOVAL_S);
        player->pool = NULL;
    }
    if (pool->count == 0)
        return;
    const bool changed = player->pool != pool;
    if (!player->pool)
        begin(player, member, hop);
    if (player->seed != settings_seed(hop->settings, PARAM_SEED_POOLS))
        reseed(player, settings_seed(hop->settings, PARAM_SEED_POOLS));
    if (changed)
        carry_over(player, pool, context->playbacks, scratch);

    const bool muted = own_integer(player, hop, PARAM_POOL_MUTE);
    if (muted && !player->muted)
        mute(player, context);
    player->muted = muted;
}
