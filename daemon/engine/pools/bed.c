#include "engine/pools/bed.h"

#include "base/numbers.h"

/* Finding the coast costs too much for every hop. */
enum { FOLLOW_HOPS = HOPS_PER_SECOND / 10 };

/* No clip is passed over for sounding: the only one that will still sound is the one drawn last,
 * and no picker takes that again while there is another. */
static struct variation draw_variation(struct pool_player *player, const struct hop *hop,
                                       enum excerpt_use use)
{
    static const struct clip_set none;
    const int method = settings_integer(hop->settings, PARAM_POOL_PICKER + player->member);
    const int clip =
        picker_draw(&player->picker, method, player->pool->weights, &none, &player->picks);
    const struct excerpt excerpt =
        excerpt_draw(hop, player->member, clip, use, &player->slices, &player->variations);
    return variation_draw_bed(hop, player->member, clip, &excerpt, &player->variations);
}

static float crossfade_s(const struct pool_player *player, const struct hop *hop)
{
    return settings_number(hop->settings, PARAM_POOL_CROSSFADE + player->member);
}

/* A clip can give up to half its length to each of its ends. */
static float longest_fade_s(const struct pool_player *player, const struct hop *hop,
                            const struct variation *variation)
{
    const int64_t half_frames = variation_frames(variation, hop, player->member) / 2;
    return MIN(crossfade_s(player, hop), (float)half_frames / (float)hop->rate_hz);
}

/* The first clip's way in, or a stand-in for one that a reload or a setting has ruled out. */
static void prepare_next(struct pool_player *player, const struct hop *hop)
{
    struct bed *bed = &player->bed;
    const float planned_s = bed->running ? bed->next.fade_in_s : INFINITY;
    if (bed->next.clip == NO_CLIP)
        bed->next = draw_variation(player, hop, EXCERPT_BED_OPENING);
    else
        bed->next.excerpt = excerpt_draw(hop, player->member, bed->next.clip, EXCERPT_BED_OPENING,
                                         &player->slices, &player->variations);
    bed->next.fade_in_s = MIN(planned_s, longest_fade_s(player, hop, &bed->next));
}

/* A bed's clips can last for minutes, in which the listener may walk far along the coast. */
static void follow_place(const struct pool_player *player, const struct pool_context *context)
{
    const struct hop *hop = context->hop;
    struct source source;
    if (hop->now / hop->hop_frames % FOLLOW_HOPS != 0 ||
        !variation_follow_bed(hop, player->member, &source))
        return;
    for (int i = 0; i < context->playbacks->count; i++) {
        const struct playback *playback = &context->playbacks->list[i];
        if (playback->member == player->member && playback->voice == BED_VOICE && playback->audible)
            voices_set_source(context->outbox, hop, playback->voice_id, &source);
    }
}

void bed_step(struct pool_player *player, const struct pool_context *context)
{
    const struct hop *hop = context->hop;
    struct bed *bed = &player->bed;
    follow_place(player, context);
    const int64_t frame = bed->running ? MAX(bed->next_frame, hop->from) : hop->from;
    if (frame >= hop->until)
        return;
    if (!bed->running || bed->next.clip == NO_CLIP ||
        excerpt_is_outdated(&bed->next.excerpt, hop, player->member, true))
        prepare_next(player, hop);

    struct playback playback = {
        .member = player->member, .voice = BED_VOICE, .variation = bed->next, .start_frame = frame};
    struct variation following = draw_variation(player, hop, EXCERPT_BED);
    following.fade_in_s = MIN(longest_fade_s(player, hop, &playback.variation),
                              longest_fade_s(player, hop, &following));
    playback.variation.fade_out_s = following.fade_in_s;
    variation_place_bed(&playback.variation, hop, player->member);
    if (!playbacks_start(context, &playback, false)) {
        picker_put_back(&player->picker, following.clip);
        return;
    }
    *bed = (struct bed){.running = true,
                        .next_frame = playback.end_frame - hop_frames(hop, following.fade_in_s),
                        .next = following};
}

void bed_stop(struct pool_player *player, const struct pool_context *context)
{
    if (!player->bed.running)
        return;
    player->bed.running = false;
    for (int i = 0; i < context->playbacks->count; i++) {
        struct playback *playback = &context->playbacks->list[i];
        if (playback->member == player->member && playback->voice == BED_VOICE)
            playbacks_stop(context, playback, crossfade_s(player, context->hop));
    }
}
