#include "engine/pools/triggers.h"

#include <string.h>

#include "base/numbers.h"
#include "engine/pools/bed.h"
#include "engine/pools/conditions.h"

/* Rounding must not make a clip that is cut to the length of a bar miss the next bar. */
enum { ROUNDING_FRAMES = 2 };

/* A fitted clip gives way to the next if a drifting tempo has left it no more than this. */
#define OVERHANG_BEATS 0.25

/* The time from a flash to its thunder. */
#define THUNDER_NEAR_S 1.0f
#define THUNDER_FAR_S 6.0f

static const struct play any_clip;

/* A trigger that finds every voice sounding or resting is lost. Clips that are fitted to the beats
 * on which they start take no rest. */
static void fire(struct pool_player *player, const struct pool_context *context, int64_t number,
                 int64_t frame, bool on_beat, const struct play *play)
{
    const struct hop *hop = context->hop;
    if (!pool_player_turn_counts(player, hop, number))
        return;
    const bool fitted = on_beat && variation_is_fitted(hop, player->member);
    for (int voice = 0; voice < pool_integer(player, hop, PARAM_POOL_VOICES); voice++) {
        const int64_t ready_frame =
            fitted ? player->voices[voice].end_frame -
                         hop_frames(hop, OVERHANG_BEATS * 60 / hop->beats.bpm)
                   : pool_player_ready_frame(player, hop, voice) - ROUNDING_FRAMES;
        if (ready_frame > frame)
            continue;
        const struct playback playback = {.voice = voice, .start_frame = frame, .on_beat = on_beat};
        pool_player_start(player, context, playback, play, fitted);
        return;
    }
}

/* How long one of the pool's clips usually lasts. */
static double turn_s(const struct pool_player *player, const struct hop *hop)
{
    const double slice_s = pool_number(player, hop, PARAM_POOL_SLICE);
    if (slice_s <= 0)
        return player->mean_s;
    return player->pool->generator ? slice_s : MIN(slice_s, player->mean_s);
}

static void step_free_voice(struct pool_player *player, const struct pool_context *context,
                            int voice)
{
    const struct hop *hop = context->hop;
    int64_t frame = pool_player_ready_frame(player, hop, voice);
    if (frame < hop->from - hop->hop_frames) {
        /* It has been idle. Joining somewhere within a rest keeps voices from starting as one. */
        pool_player_occupy(player, voice, hop->from, hop->from);
        player->voices[voice].portion = random_unit(&player->turns);
        frame = pool_player_ready_frame(player, hop, voice);
    }
    frame = MAX(frame, hop->from);
    if (frame >= hop->until)
        return;
    const struct playback playback = {.voice = voice, .start_frame = frame};
    /* A turn that is passed over takes as long as one that is played. */
    if (!pool_player_turn_counts(player, hop, player->turn_count++) ||
        !pool_player_start(player, context, playback, &any_clip, false))
        pool_player_occupy(player, voice, frame, frame + hop_frames(hop, turn_s(player, hop)));
}

static void step_beats(struct pool_player *player, const struct pool_context *context,
                       bool bars_only)
{
    const struct beats *beats = &context->hop->beats;
    for (const struct beat *beat = beats->list; beat < beats->list + beats->count; beat++)
        if (!bars_only || beat->in_bar == 1)
            fire(player, context, bars_only ? beat->bar : beat->number, beat->frame, true,
                 &any_clip);
}

static void step_spawns(struct pool_player *player, const struct pool_context *context)
{
    const struct births *births = &context->hop->births;
    for (const struct birth *birth = births->list; birth < births->list + births->count; birth++) {
        struct source source = {.rest_frame = birth->end_frame};
        memcpy(source.place, birth->place, sizeof source.place);
        memcpy(source.velocity, birth->velocity, sizeof source.velocity);
        fire(player, context, player->turn_count++, birth->frame, birth->on_beat,
             &(struct play){.source = &source});
    }
}

/* The nearest flash is heard from the near edge of the pool's region. */
static void fire_thunder(struct pool_player *player, const struct pool_context *context,
                         const struct flash *flash)
{
    struct region region = region_of_pool(context->hop->settings, player->member);
    const float distance_m = lerp(region.distances_m.high, region.distances_m.low, flash->nearness);
    region.distances_m = (struct range){distance_m, distance_m};
    fire(player, context, player->turn_count++, MAX(flash->heard_frame, context->hop->from), false,
         &(struct play){.region = &region});
}

static void step_lightning(struct pool_player *player, const struct pool_context *context)
{
    const struct hop *hop = context->hop;
    struct due_thunder *thunder = &player->thunder;
    const float nearness = hop->weather.lightning;
    if (nearness > 0 && thunder->count < THUNDER_DUE_MAX) {
        const int64_t delay_frames = hop_frames(hop, lerp(THUNDER_FAR_S, THUNDER_NEAR_S, nearness));
        thunder->flashes[thunder->count++] =
            (struct flash){.heard_frame = hop->from + delay_frames, .nearness = nearness};
    }
    int kept = 0;
    for (int i = 0; i < thunder->count; i++) {
        if (thunder->flashes[i].heard_frame < hop->until)
            fire_thunder(player, context, &thunder->flashes[i]);
        else
            thunder->flashes[kept++] = thunder->flashes[i];
    }
    thunder->count = kept;
}

/* False if the generator is silent. Its bed waits a while, for a strength that is being pulsed. */
static bool follow_strength(struct pool_player *player, const struct pool_context *context)
{
    const float strength = conditions_strength(context->hop, player->member);
    playbacks_follow_strength(context, player->member, strength);
    player->silent_hops = strength > 0 ? 0 : MIN(player->silent_hops + 1, SILENT_HOPS_MAX);
    return strength > 0 || (player->bed.running && player->silent_hops < SILENT_HOPS_MAX);
}

void triggers_step(struct pool_player *player, const struct pool_context *context)
{
    const struct hop *hop = context->hop;
    const bool can_sound = !player->pool->generator || follow_strength(player, context);
    const bool is_active =
        can_sound && !player->muted && !player->halted && conditions_hold(hop, player->member);
    const enum POOL_TRIGGER trigger = is_active ? player->trigger : POOL_TRIGGER_MANUAL;
    if (trigger != POOL_TRIGGER_BED)
        bed_stop(player, context);
    if (trigger != POOL_TRIGGER_LIGHTNING)
        player->thunder.count = 0;
    switch (trigger) {
    case POOL_TRIGGER_FREE:
        for (int voice = 0; voice < pool_integer(player, hop, PARAM_POOL_VOICES); voice++)
            step_free_voice(player, context, voice);
        break;
    case POOL_TRIGGER_BEAT:
    case POOL_TRIGGER_BAR:
        step_beats(player, context, trigger == POOL_TRIGGER_BAR);
        break;
    case POOL_TRIGGER_ONSET:
        if (hop->heard.hits[HIT_ONSET] > 0)
            fire(player, context, player->turn_count++, hop->from, false, &any_clip);
        break;
    case POOL_TRIGGER_SPAWN:
        step_spawns(player, context);
        break;
    case POOL_TRIGGER_BED:
        bed_step(player, context);
        break;
    case POOL_TRIGGER_LIGHTNING:
        step_lightning(player, context);
        break;
    case POOL_TRIGGER_MANUAL:
        break;
    }
}
