#include "engine/pools/bed.h"

#include "base/numbers.h"

/* Finding the coast costs too much for every hop. */
enum { FOLLOW_HOPS = HOPS_PER_SECOND / 10 };

/* No clip is passed over for sounding: the only one that will still sound is the one drawn last,
 * and no picker takes that again while there is another. */
static struct take draw_take(struct performer *performer, const struct hop *hop)
{
    static const struct clip_set none;
    const int method = settings_integer(hop->settings, PARAM_POOL_PICKER + performer->member);
    const int clip =
        picker_draw(&performer->picker, method, performer->pool->weights, &none, &performer->picks);
    return take_draw_bed(hop, performer->member, clip, &performer->takes);
}

static float crossfade_seconds(const struct performer *performer, const struct hop *hop)
{
    return settings_number(hop->settings, PARAM_POOL_CROSSFADE + performer->member);
}

/* A clip can give up to half its length to each of its ends. */
static float longest_fade_seconds(const struct performer *performer, const struct hop *hop,
                                  const struct take *take)
{
    const int64_t half_frames = take_frames(take, hop, performer->member) / 2;
    return MIN(crossfade_seconds(performer, hop), (float)half_frames / (float)hop->rate_hz);
}

/* The first clip's way in, or a stand-in for one that a reload has taken away. */
static void prepare_next(struct performer *performer, const struct hop *hop)
{
    struct bed *bed = &performer->bed;
    const float planned_seconds = bed->running ? bed->next.fade_in_seconds : INFINITY;
    if (bed->next.clip == NO_CLIP)
        bed->next = draw_take(performer, hop);
    bed->next.fade_in_seconds =
        MIN(planned_seconds, longest_fade_seconds(performer, hop, &bed->next));
}

/* A bed's clips can last for minutes, in which the listener may walk far along the coast. */
static void follow_place(const struct performer *performer, const struct booth *booth)
{
    const struct hop *hop = booth->hop;
    struct source source;
    if (hop->now / hop->hop_frames % FOLLOW_HOPS != 0 ||
        !take_follow_bed(hop, performer->member, &source))
        return;
    for (int i = 0; i < booth->playing->count; i++) {
        const struct sound *sound = &booth->playing->sounds[i];
        if (sound->member == performer->member && sound->lane == BED_LANE && sound->audible)
            voices_set_source(booth->outbox, hop, sound->voice, &source);
    }
}

void bed_step(struct performer *performer, const struct booth *booth)
{
    const struct hop *hop = booth->hop;
    struct bed *bed = &performer->bed;
    follow_place(performer, booth);
    const int64_t frame = bed->running ? MAX(bed->next_frame, hop->from) : hop->from;
    if (frame >= hop->until)
        return;
    if (!bed->running || bed->next.clip == NO_CLIP)
        prepare_next(performer, hop);

    struct sound sound = {performer->member, BED_LANE, bed->next, frame};
    struct take following = draw_take(performer, hop);
    following.fade_in_seconds = MIN(longest_fade_seconds(performer, hop, &sound.take),
                                    longest_fade_seconds(performer, hop, &following));
    sound.take.fade_out_seconds = following.fade_in_seconds;
    take_place_bed(&sound.take, hop, performer->member);
    if (!playing_start(booth, &sound, false)) {
        picker_put_back(&performer->picker, following.clip);
        return;
    }
    *bed =
        (struct bed){true, sound.end_frame - hop_frames(hop, following.fade_in_seconds), following};
}

void bed_stop(struct performer *performer, const struct booth *booth)
{
    if (!performer->bed.running)
        return;
    performer->bed.running = false;
    for (int i = 0; i < booth->playing->count; i++) {
        struct sound *sound = &booth->playing->sounds[i];
        if (sound->member == performer->member && sound->lane == BED_LANE)
            playing_stop(booth, sound, crossfade_seconds(performer, booth->hop));
    }
}
