#include "engine/pools/playbacks.h"

#include "base/numbers.h"
#include "schema/buses.h"

#define STEAL_FADE_S 0.01f

static void send_end(const struct pool_context *context, struct playback *playback)
{
    const bool may_be_withdrawn = playback->on_beat && playback->start_frame >= context->hop->now;
    playback->ending = may_be_withdrawn ? END_SENT_ON_BEAT : END_SENT;
    if (playback->announced)
        outbox_emit(context->outbox,
                    &(struct event){.sent = SENT_CLIP_END,
                                    .frame = MAX(playback->end_frame, context->hop->now),
                                    .timing = may_be_withdrawn ? TIMING_ON_BEAT : TIMING_DUE,
                                    .numbers = {(float)playback->id}});
}

static void send_start(const struct pool_context *context, struct playback *playback)
{
    const struct hop *hop = context->hop;
    const struct pool *pool = &hop->pools->members[playback->member];
    const int64_t frame = MAX(playback->start_frame, hop->now);
    const float seconds = (float)((double)(playback->end_frame - frame) / hop->rate_hz);
    const float *place = playback->variation.source.place;
    playback->announced = true;
    playback->id = context->playbacks->next_id;
    context->playbacks->next_id = (playback->id + 1) % COUNTER_WRAP;
    outbox_emit(
        context->outbox,
        &(struct event){.sent = SENT_CLIP_START,
                        .frame = frame,
                        .timing = playback->on_beat ? TIMING_ON_BEAT : TIMING_DUE,
                        .texts = {pool->name, pool->clips[playback->variation.clip]->name},
                        .numbers = {seconds, place[0], place[1], place[2], (float)playback->id}});
}

/* False if the playback is over by the end of such a fade anyway. */
static bool fade_out(const struct pool_context *context, struct playback *playback, int64_t frame,
                     float seconds)
{
    const int64_t fade_frames = hop_frames(context->hop, seconds);
    if (playback->ending != END_UNSENT || playback->end_frame <= frame + fade_frames)
        return false;
    if (playback->audible)
        voices_stop(context->outbox, playback->voice_id, frame, (int32_t)fade_frames);
    playback->end_frame = frame + fade_frames;
    playback->stopped = true;
    return true;
}

static void dismiss(const struct pool_context *context, struct playback *playback, int64_t frame,
                    float seconds)
{
    if (playback->ending != END_UNSENT)
        return;
    fade_out(context, playback, frame, seconds);
    playback->end_frame = MIN(playback->end_frame, frame);
    playback->stopped = true;
    send_end(context, playback);
}

void playbacks_stop(const struct pool_context *context, struct playback *playback, float fade_s)
{
    fade_out(context, playback, context->hop->from, fade_s);
}

void playbacks_dismiss(const struct pool_context *context, struct playback *playback, float fade_s)
{
    dismiss(context, playback, context->hop->from, fade_s);
}

/* Finds the playback that must make way at a frame, or NULL if none has to. False if none can: a
 * bed never does, nor a clip that has yet to be heard. */
static bool find_victim(struct playbacks *playbacks, const struct playback *newcomer, int64_t frame,
                        bool steal, struct playback **victim)
{
    struct playback *oldest = NULL;
    int sounding = 0;
    for (struct playback *playback = playbacks->list; playback < playbacks->list + playbacks->count;
         playback++) {
        if (playback->end_frame <= frame)
            continue;
        sounding++;
        if (playback->ending != END_UNSENT || playback->start_frame >= frame)
            continue;
        if (steal && playback->member == newcomer->member && playback->voice == newcomer->voice) {
            *victim = playback;
            return true;
        }
        if (!oldest && (playback->voice != BED_VOICE || playback->stopped))
            oldest = playback;
    }
    *victim = sounding < VOICES_MAX ? NULL : oldest;
    return sounding < VOICES_MAX || oldest;
}

static bool cue_playback(const struct pool_context *context, struct playback *playback,
                         const struct cue *cue)
{
    playback->gain = cue->gain;
    playback->clip = cue->clip.clip;
    playback->lowpass_hz = cue->clip.lowpass_hz;
    playback->loudness_lufs = cue->clip.clip->loudness_lufs;
    playback->peak = cue->clip.clip->peak;
    struct cue routed = *cue;
    routed.output_set = buses_set_of(context->hop->settings, PARAM_POOL_BUS + playback->member);
    playback->audible =
        voices_start(context->outbox, context->hop, &routed, &playback->variation.source,
                     playback->end_frame, &playback->voice_id);
    return playback->audible;
}

bool playbacks_start(const struct pool_context *context, struct playback *playback, bool steal)
{
    const struct hop *hop = context->hop;
    struct playbacks *playbacks = context->playbacks;
    const int64_t steal_frame = MAX(playback->start_frame, hop->from);
    playback->end_frame =
        playback->start_frame + variation_frames(&playback->variation, hop, playback->member);
    playback->semitones = variation_pool_semitones(hop, playback->member);
    if (playback->end_frame <= hop->now)
        return false;
    struct playback *victim;
    if (playbacks->count == PLAYBACKS_MAX ||
        !find_victim(playbacks, playback, steal_frame, steal, &victim)) {
        context->outbox->engine_stats->voices_dropped++;
        return false;
    }
    const struct cue cue =
        variation_cue(&playback->variation, hop, playback->member, playback->start_frame);
    if (!cue_playback(context, playback, &cue))
        return false;
    if (victim)
        dismiss(context, victim, steal_frame, STEAL_FADE_S);
    send_start(context, playback);
    playbacks->list[playbacks->count++] = *playback;
    return true;
}

static void join_late(const struct pool_context *context, struct playback *playback, float fade_s)
{
    const struct hop *hop = context->hop;
    const int64_t missed_frames = hop->from - playback->start_frame;
    struct cue cue = variation_cue(&playback->variation, hop, playback->member, hop->from);
    cue.clip.first_frame += (int64_t)((double)missed_frames * cue.clip.speed);
    cue.clip.fade_in_frames =
        (int32_t)MAX(cue.clip.fade_in_frames - missed_frames, hop_frames(hop, fade_s));
    if (cue.clip.first_frame < cue.clip.clip->frames)
        cue_playback(context, playback, &cue);
}

void playbacks_resume(const struct pool_context *context, struct playback *playback, float fade_s)
{
    struct playbacks *playbacks = context->playbacks;
    if (playbacks->count == PLAYBACKS_MAX)
        return;
    playback->semitones = variation_pool_semitones(context->hop, playback->member);
    if (fade_s > 0)
        join_late(context, playback, fade_s);
    playbacks->list[playbacks->count++] = *playback;
}

bool playbacks_withdraw(const struct pool_context *context, struct playback *playback)
{
    const struct hop *hop = context->hop;
    if (!playback->on_beat)
        return false;
    if (playback->start_frame < hop->beats.withdrawn_from) {
        /* It has begun, but the server has dropped its end along with the beats. */
        if (playback->ending == END_SENT_ON_BEAT &&
            playback->end_frame >= hop->beats.withdrawn_from) {
            playback->on_beat = false;
            send_end(context, playback);
        }
        return false;
    }
    voices_cancel(context->outbox, hop, playback->voice_id);
    playback->on_beat = playback->audible = false;
    /* A target that is sent things early may have had the start, and must not wait for ever. */
    playback->end_frame = playback->start_frame;
    send_end(context, playback);
    playback->end_frame = hop->now - 1;
    return true;
}

void playbacks_follow_settings(const struct pool_context *context)
{
    const struct hop *hop = context->hop;
    for (int i = 0; i < context->playbacks->count; i++) {
        struct playback *playback = &context->playbacks->list[i];
        if (!playback->audible || playback->member == NO_MEMBER || playback->end_frame <= hop->from)
            continue;
        const float gain = variation_gain(&playback->variation, hop->settings, playback->member,
                                          playback->loudness_lufs, playback->peak);
        if (gain != playback->gain)
            voices_set_gain(context->outbox, playback->voice_id, hop->from, gain);
        playback->gain = gain;
        const float lowpass_hz =
            settings_number(hop->settings, PARAM_POOL_LOWPASS_HZ + playback->member);
        if (lowpass_hz != playback->lowpass_hz)
            voices_set_lowpass(context->outbox, playback->voice_id, hop->from, lowpass_hz);
        playback->lowpass_hz = lowpass_hz;
    }
}

void playbacks_send_ends(const struct pool_context *context)
{
    struct playbacks *playbacks = context->playbacks;
    int kept = 0;
    for (int i = 0; i < playbacks->count; i++) {
        struct playback *playback = &playbacks->list[i];
        if (playback->ending == END_UNSENT && playback->end_frame < context->hop->until)
            send_end(context, playback);
        if (playback->end_frame < context->hop->now)
            continue;
        if (kept != i)
            playbacks->list[kept] = *playback;
        kept++;
    }
    playbacks->count = kept;
}

void playbacks_clips(const struct playbacks *playbacks, int member, int64_t frame,
                     struct clip_set *set)
{
    *set = (struct clip_set){0};
    for (int i = 0; i < playbacks->count; i++) {
        const struct playback *playback = &playbacks->list[i];
        if (playback->member == member && playback->variation.clip != NO_CLIP &&
            playback->end_frame > frame)
            clip_set_add(set, playback->variation.clip);
    }
}
