#include "engine/pools/retune.h"

#include "base/numbers.h"

/* A clip that a reload has taken away is freed at the end that it had then, so that end stands. */
static bool can_move_end(const struct pool_player *player, const struct hop *hop,
                         const struct playback *playback)
{
    if (playback->stopped || playback->ending != END_UNSENT || playback->end_frame <= hop->from ||
        playback->variation.clip == NO_CLIP)
        return false;
    return !playback->audible || player->pool->generator ||
           player->pool->clips[playback->variation.clip]->channels[0] == playback->samples;
}

/* The crossfade keeps its length if there is time for it, as the mixer's fade-out does. */
static void plan_crossfade(struct bed *bed, const struct hop *hop, int64_t end_frame)
{
    bed->next_frame = end_frame - hop_frames(hop, bed->next.fade_in_s);
    if (bed->next_frame < hop->from) {
        bed->next_frame = hop->from;
        bed->next.fade_in_s = (float)(end_frame - hop->from) / (float)hop->rate_hz;
    }
}

static bool is_newest_of_bed(const struct pool_player *player, const struct playbacks *playbacks,
                             const struct playback *playback)
{
    if (!player->bed.running || playback->voice != BED_VOICE)
        return false;
    for (const struct playback *later = playback + 1; later < playbacks->list + playbacks->count;
         later++)
        if (later->member == player->member && later->voice == BED_VOICE)
            return false;
    return true;
}

static void move_end(struct pool_player *player, const struct pool_context *context,
                     struct playback *playback, int64_t end_frame)
{
    const struct hop *hop = context->hop;
    const int64_t former_end = playback->end_frame;
    playback->end_frame = end_frame;
    if (playback->audible)
        voices_set_speed(context->outbox, hop, playback->voice_id,
                         variation_speed(&playback->variation, hop, player->member), end_frame);
    pool_player_follow_end(player, playback, former_end);
    if (is_newest_of_bed(player, context->playbacks, playback))
        plan_crossfade(&player->bed, hop, end_frame);
}

static void retune(struct pool_player *player, const struct pool_context *context,
                   struct playback *playback)
{
    const struct hop *hop = context->hop;
    const float semitones = variation_semitones(&playback->variation, hop, player->member);
    if (semitones == playback->semitones)
        return;
    int64_t end_frame = playback->end_frame;
    if (!player->pool->generator && !playback->variation.excerpt.held) {
        const int64_t frame = MAX(hop->from, playback->start_frame);
        const double stretch = exp2((double)(playback->semitones - semitones) / 12);
        end_frame = frame + MAX(llround((double)(end_frame - frame) * stretch), 1);
        playback->retuned = true;
    }
    playback->semitones = semitones;
    move_end(player, context, playback, end_frame);
}

void retune_pool(struct pool_player *player, const struct pool_context *context)
{
    for (int i = context->playbacks->count - 1; i >= 0; i--) {
        struct playback *playback = &context->playbacks->list[i];
        if (playback->member == player->member && can_move_end(player, context->hop, playback))
            retune(player, context, playback);
    }
}

void retune_hold(struct pool_player *player, const struct pool_context *context,
                 struct playback *playback, float fade_s)
{
    const struct hop *hop = context->hop;
    const struct excerpt *excerpt = &playback->variation.excerpt;
    if (!excerpt->held || !playback->audible || !can_move_end(player, hop, playback) ||
        playback->end_frame > hop->from + hop_frames(hop, fade_s + VARIATION_HOLD_S / 2))
        return;
    if (excerpt_is_outdated(excerpt, hop, player->member, playback->voice == BED_VOICE))
        return;
    move_end(player, context, playback, hop->from + hop_frames(hop, fade_s + VARIATION_HOLD_S));
}
