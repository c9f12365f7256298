#include "engine/pools/playbacks.h"

#include "base/numbers.h"
#include "engine/pools/clip_names.h"
#include "schema/buses.h"

#define STEAL_FADE_S 0.01f

/* A smaller change of strength waits until it has grown, unless it is to or from silence. */
#define STRENGTH_STEP 0.001f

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
    const int64_t frames = playback->variation.excerpt.held ? 0 : playback->end_frame - frame;
    const float seconds = (float)((double)frames / hop->rate_hz);
    const float *place = playback->variation.source.place;
    playback->announced = true;
    playback->id = context->playbacks->next_id;
    context->playbacks->next_id = (playback->id + 1) % COUNTER_WRAP;
    outbox_emit(
        context->outbox,
        &(struct event){.sent = SENT_CLIP_START,
                        .frame = frame,
                        .timing = playback->on_beat ? TIMING_ON_BEAT : TIMING_DUE,
                        .texts = {pool->name, clip_names_at(pool, playback->variation.clip)},
                        .numbers = {seconds, place[0], place[1], place[2], (float)playback->id}});
}

/* False if the playback is over by the end of such a fade anyway. */
static bool fade_out(const struct pool_context *context, struct playback *playback, int64_t frame,
                     float seconds)
{
    const int64_t fade_frames = hop_frames(context->hop, seconds);
    if (playback->ending != END_UNSENT || playback->end_frame <= frame + fade_frames) {
        playback->stopped = playback->stopped || playback->variation.excerpt.held;
        return false;
    }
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
 * bed or a held sound never does, nor a clip that has yet to be heard. */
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
        const bool lasts = playback->voice == BED_VOICE || playback->variation.excerpt.held;
        if (!oldest && (!lasts || playback->stopped))
            oldest = playback;
    }
    *victim = sounding < VOICES_MAX ? NULL : oldest;
    return sounding < VOICES_MAX || oldest;
}

static bool cue_playback(const struct pool_context *context, struct playback *playback,
                         const struct cue *cue)
{
    playback->gain = cue->gain;
    playback->samples = cue->clip.clip ? cue->clip.clip->channels[0] : NULL;
    playback->lowpass_hz = cue->clip.lowpass_hz;
    playback->send = cue->send;
    playback->strength = cue->clip.strength;
    playback->level =
        variation_level(&playback->variation, &context->hop->pools->members[playback->member]);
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
    playback->semitones = variation_semitones(&playback->variation, hop, playback->member);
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

/* A generator cannot skip ahead. It goes on from another seed, so that nothing is heard twice. */
static void skip_ahead(struct clip_cue *cue, int64_t frames)
{
    if (!cue->clip) {
        cue->seed = random_hash(cue->seed, (uint64_t)frames);
        return;
    }
    cue->first_frame += (int64_t)((double)frames * cue->speed);
    const struct clip_span loop = excerpt_loop(cue->clip);
    if (cue->loops && cue->first_frame > loop.first_frame)
        cue->first_frame = loop.first_frame + (cue->first_frame - loop.first_frame) % loop.frames;
}

static void join_late(const struct pool_context *context, struct playback *playback, float fade_s)
{
    const struct hop *hop = context->hop;
    const int64_t missed_frames = hop->from - playback->start_frame;
    struct cue cue = variation_cue(&playback->variation, hop, playback->member, hop->from);
    skip_ahead(&cue.clip, missed_frames);
    cue.clip.fade_in_frames =
        (int32_t)MAX(cue.clip.fade_in_frames - missed_frames, hop_frames(hop, fade_s));
    if (playback->end_frame > hop->from &&
        (!cue.clip.clip || cue.clip.first_frame < cue.clip.clip->frames))
        cue_playback(context, playback, &cue);
}

void playbacks_resume(const struct pool_context *context, struct playback *playback, float fade_s)
{
    struct playbacks *playbacks = context->playbacks;
    if (playbacks->count == PLAYBACKS_MAX)
        return;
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
        if (playback->variation.clip != NO_CLIP)
            playback->level.gain =
                variation_level(&playback->variation, &hop->pools->members[playback->member]).gain;
        const float gain =
            variation_gain(&playback->variation, hop->settings, playback->member, &playback->level);
        if (gain != playback->gain)
            voices_set_gain(context->outbox, playback->voice_id, hop->from, gain);
        playback->gain = gain;
        const float lowpass_hz =
            settings_number(hop->settings, PARAM_POOL_LOWPASS_HZ + playback->member);
        if (lowpass_hz != playback->lowpass_hz)
            voices_set_lowpass(context->outbox, playback->voice_id, hop->from, lowpass_hz);
        playback->lowpass_hz = lowpass_hz;
        const float send = variation_send(hop->settings, playback->member);
        if (send != playback->send)
            voices_set_send(context->outbox, playback->voice_id, hop->from, send);
        playback->send = send;
    }
}

void playbacks_follow_strength(const struct pool_context *context, int member, float strength)
{
    for (int i = 0; i < context->playbacks->count; i++) {
        struct playback *playback = &context->playbacks->list[i];
        const bool has_moved = fabsf(strength - playback->strength) >= STRENGTH_STEP ||
                               (strength > 0) != (playback->strength > 0);
        if (playback->member != member || !playback->audible || !has_moved)
            continue;
        voices_set_strength(context->outbox, playback->voice_id, context->hop->from, strength);
        playback->strength = strength;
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
