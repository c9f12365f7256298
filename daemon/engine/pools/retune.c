#include "engine/pools/retune.h"

#include "base/numbers.h"

/* A clip that a reload has taken away is freed at the end that it had then, so that end stands. */
static bool can_retune(const struct pool_player *player, const struct playback *playback)
{
    if (playback->stopped || playback->ending != END_UNSENT || playback->variation.clip == NO_CLIP)
        return false;
    return !playback->audible || player->pool->clips[playback->variation.clip] == playback->clip;
}

static void retune(struct pool_player *player, const struct pool_context *context,
                   struct playback *playback, float semitones)
{
    const struct hop *hop = context->hop;
    const int64_t frame = MAX(hop->from, playback->start_frame), former_end = playback->end_frame;
    const double stretch = exp2((double)(playback->semitones - semitones) / 12);
    playback->end_frame = frame + MAX(llround((double)(former_end - frame) * stretch), 1);
    playback->semitones = semitones;
    playback->retuned = true;
    if (playback->audible)
        voices_set_speed(context->outbox, hop, playback->voice_id,
                         variation_speed(&playback->variation, hop, player->member),
                         playback->end_frame);
    if (playback->voice != BED_VOICE && player->voices[playback->voice].end_frame == former_end)
        player->voices[playback->voice].end_frame = playback->end_frame;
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

void retune_pool(struct pool_player *player, const struct pool_context *context)
{
    const struct hop *hop = context->hop;
    const float semitones = variation_pool_semitones(hop, player->member);
    bool is_newest_of_bed = player->bed.running;
    for (int i = context->playbacks->count - 1; i >= 0; i--) {
        struct playback *playback = &context->playbacks->list[i];
        if (playback->member != player->member)
            continue;
        const bool moves = playback->semitones != semitones && playback->end_frame > hop->from &&
                           can_retune(player, playback);
        if (moves)
            retune(player, context, playback, semitones);
        if (playback->voice != BED_VOICE)
            continue;
        if (moves && is_newest_of_bed)
            plan_crossfade(&player->bed, hop, playback->end_frame);
        is_newest_of_bed = false;
    }
}
