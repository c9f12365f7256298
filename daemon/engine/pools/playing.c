#include "engine/pools/playing.h"

#include "base/numbers.h"

#define TAKE_OVER_SECONDS 0.01f

static void send_end(const struct booth *booth, struct sound *sound)
{
    const bool may_be_withdrawn = sound->on_beat && sound->start_frame >= booth->hop->now;
    sound->ending = may_be_withdrawn ? END_SENT_ON_BEAT : END_SENT;
    if (sound->announced)
        outbox_emit(booth->outbox,
                    &(struct event){.sent = SENT_CLIP_END,
                                    .frame = MAX(sound->end_frame, booth->hop->now),
                                    .timing = may_be_withdrawn ? TIMING_ON_BEAT : TIMING_DUE,
                                    .numbers = {(float)sound->id}});
}

static void send_start(const struct booth *booth, struct sound *sound)
{
    const struct hop *hop = booth->hop;
    const struct pool *pool = &hop->pools->members[sound->member];
    const int64_t frame = MAX(sound->start_frame, hop->now);
    const float seconds = (float)((double)(sound->end_frame - frame) / hop->rate_hz);
    const float *place = sound->take.source.place;
    sound->announced = true;
    sound->id = booth->playing->next_id;
    booth->playing->next_id = (sound->id + 1) % COUNTER_WRAP;
    outbox_emit(
        booth->outbox,
        &(struct event){.sent = SENT_CLIP_START,
                        .frame = frame,
                        .timing = sound->on_beat ? TIMING_ON_BEAT : TIMING_DUE,
                        .texts = {pool->name, pool->clips[sound->take.clip]->name},
                        .numbers = {seconds, place[0], place[1], place[2], (float)sound->id}});
}

/* False if the sound is over by the end of such a fade anyway. */
static bool fade_out(const struct booth *booth, struct sound *sound, int64_t frame, float seconds)
{
    const int64_t fade_frames = hop_frames(booth->hop, seconds);
    if (sound->ending != END_UNSENT || sound->end_frame <= frame + fade_frames)
        return false;
    if (sound->audible)
        voices_stop(booth->outbox, sound->voice, frame, (int32_t)fade_frames);
    sound->end_frame = frame + fade_frames;
    sound->stopped = true;
    return true;
}

static void dismiss(const struct booth *booth, struct sound *sound, int64_t frame, float seconds)
{
    if (sound->ending != END_UNSENT)
        return;
    fade_out(booth, sound, frame, seconds);
    sound->end_frame = MIN(sound->end_frame, frame);
    sound->stopped = true;
    send_end(booth, sound);
}

void playing_stop(const struct booth *booth, struct sound *sound, float fade_seconds)
{
    fade_out(booth, sound, booth->hop->from, fade_seconds);
}

void playing_dismiss(const struct booth *booth, struct sound *sound, float fade_seconds)
{
    dismiss(booth, sound, booth->hop->from, fade_seconds);
}

/* Finds the sound that must make way at a frame, or NULL if none has to. False if none can: a bed
 * never does, nor a clip that has yet to be heard. */
static bool find_victim(struct playing *playing, const struct sound *newcomer, int64_t frame,
                        bool take_over, struct sound **victim)
{
    struct sound *oldest = NULL;
    int sounding = 0;
    for (struct sound *sound = playing->sounds; sound < playing->sounds + playing->count; sound++) {
        if (sound->end_frame <= frame)
            continue;
        sounding++;
        if (sound->ending != END_UNSENT || sound->start_frame >= frame)
            continue;
        if (take_over && sound->member == newcomer->member && sound->lane == newcomer->lane) {
            *victim = sound;
            return true;
        }
        if (!oldest && (sound->lane != BED_LANE || sound->stopped))
            oldest = sound;
    }
    *victim = sounding < VOICES_MAX ? NULL : oldest;
    return sounding < VOICES_MAX || oldest;
}

static bool cue_sound(const struct booth *booth, struct sound *sound, const struct cue *cue)
{
    sound->gain = cue->gain;
    sound->loudness_lufs = cue->clip.clip->loudness_lufs;
    sound->peak = cue->clip.clip->peak;
    sound->audible = voices_start(booth->outbox, booth->hop, cue, &sound->take.source,
                                  sound->end_frame, &sound->voice);
    return sound->audible;
}

bool playing_start(const struct booth *booth, struct sound *sound, bool take_over)
{
    const struct hop *hop = booth->hop;
    struct playing *playing = booth->playing;
    const int64_t takeover_frame = MAX(sound->start_frame, hop->from);
    sound->end_frame = sound->start_frame + take_frames(&sound->take, hop, sound->member);
    if (sound->end_frame <= hop->now)
        return false;
    struct sound *victim;
    if (playing->count == PLAYING_MAX ||
        !find_victim(playing, sound, takeover_frame, take_over, &victim)) {
        booth->outbox->engine_stats->voices_dropped++;
        return false;
    }
    const struct cue cue = take_cue(&sound->take, hop, sound->member, sound->start_frame);
    if (!cue_sound(booth, sound, &cue))
        return false;
    if (victim)
        dismiss(booth, victim, takeover_frame, TAKE_OVER_SECONDS);
    send_start(booth, sound);
    playing->sounds[playing->count++] = *sound;
    return true;
}

static void join_late(const struct booth *booth, struct sound *sound, float fade_seconds)
{
    const struct hop *hop = booth->hop;
    const int64_t missed_frames = hop->from - sound->start_frame;
    struct cue cue = take_cue(&sound->take, hop, sound->member, hop->from);
    cue.clip.first_frame += (int64_t)((double)missed_frames * cue.clip.speed);
    cue.clip.fade_in_frames =
        (int32_t)MAX(cue.clip.fade_in_frames - missed_frames, hop_frames(hop, fade_seconds));
    if (cue.clip.first_frame < cue.clip.clip->frames)
        cue_sound(booth, sound, &cue);
}

void playing_resume(const struct booth *booth, struct sound *sound, float fade_seconds)
{
    struct playing *playing = booth->playing;
    if (playing->count == PLAYING_MAX)
        return;
    if (fade_seconds > 0)
        join_late(booth, sound, fade_seconds);
    playing->sounds[playing->count++] = *sound;
}

bool playing_withdraw(const struct booth *booth, struct sound *sound)
{
    const struct hop *hop = booth->hop;
    if (!sound->on_beat)
        return false;
    if (sound->start_frame < hop->pulse.withdrawn_from) {
        /* It has begun, but the host has dropped its end along with the beats. */
        if (sound->ending == END_SENT_ON_BEAT && sound->end_frame >= hop->pulse.withdrawn_from) {
            sound->on_beat = false;
            send_end(booth, sound);
        }
        return false;
    }
    voices_cancel(booth->outbox, hop, sound->voice);
    sound->on_beat = sound->audible = false;
    /* A target that is sent things early may have had the start, and must not wait for ever. */
    sound->end_frame = sound->start_frame;
    send_end(booth, sound);
    sound->end_frame = hop->now - 1;
    return true;
}

void playing_regain(const struct booth *booth)
{
    const struct hop *hop = booth->hop;
    for (int i = 0; i < booth->playing->count; i++) {
        struct sound *sound = &booth->playing->sounds[i];
        if (!sound->audible || sound->member == NO_MEMBER || sound->end_frame <= hop->from)
            continue;
        const float gain = take_gain(&sound->take, hop->settings, sound->member,
                                     sound->loudness_lufs, sound->peak);
        if (gain != sound->gain)
            voices_set_gain(booth->outbox, sound->voice, hop->from, gain);
        sound->gain = gain;
    }
}

void playing_send_ends(const struct booth *booth)
{
    struct playing *playing = booth->playing;
    int kept = 0;
    for (int i = 0; i < playing->count; i++) {
        struct sound *sound = &playing->sounds[i];
        if (sound->ending == END_UNSENT && sound->end_frame < booth->hop->until)
            send_end(booth, sound);
        if (sound->end_frame < booth->hop->now)
            continue;
        if (kept != i)
            playing->sounds[kept] = *sound;
        kept++;
    }
    playing->count = kept;
}

void playing_clips(const struct playing *playing, int member, int64_t frame, struct clip_set *set)
{
    *set = (struct clip_set){0};
    for (int i = 0; i < playing->count; i++) {
        const struct sound *sound = &playing->sounds[i];
        if (sound->member == member && sound->take.clip != NO_CLIP && sound->end_frame > frame)
            clip_set_add(set, sound->take.clip);
    }
}
