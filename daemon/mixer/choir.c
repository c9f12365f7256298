#include "mixer/choir.h"

#include "base/numbers.h"

void choir_init(struct choir *choir)
{
    for (int i = 0; i < CHOIR_VOICES; i++)
        choir->order[i] = &choir->voices[i];
}

static void start(struct choir *choir, const struct stage *stage, const struct cue *cue)
{
    if (choir->barred[cue->slot] == cue->serial + UINT64_C(1) || choir->sounding == CHOIR_VOICES)
        return;
    struct voice *voice = choir->order[choir->sounding];
    if (!voice_start(voice, stage, cue))
        return;
    if (choir->in_slot[cue->slot])
        voice_stop(choir->in_slot[cue->slot], stage, cue->frame, 0);
    choir->in_slot[cue->slot] = voice;
    choir->sounding++;
}

static void cancel(struct voice *voice, const struct stage *stage, int64_t frame)
{
    if (voice->start_frame >= stage->frame)
        voice->gain = glide_at(0);
    voice_stop(voice, stage, frame, 0);
}

void choir_handle_command(struct choir *choir, const struct stage *stage, const struct cue *cue)
{
    if (cue->kind == CUE_CLIP || cue->kind == CUE_SONG) {
        start(choir, stage, cue);
        return;
    }
    struct voice *voice = choir->in_slot[cue->slot];
    if (!voice || voice->serial != cue->serial) {
        if (cue->kind == CUE_CANCEL)
            choir->barred[cue->slot] = MAX(choir->barred[cue->slot], cue->serial + UINT64_C(1));
        return;
    }
    switch (cue->kind) {
    case CUE_SYLLABLE:
        voice_sing(voice, stage, cue);
        break;
    case CUE_MOVE:
        memcpy(voice->place, cue->place, sizeof voice->place);
        voice_aim(voice, stage);
        break;
    case CUE_GAIN:
        glide_aim(&voice->gain, cue->gain, stage->glide_quanta);
        break;
    case CUE_STOP:
        voice_stop(voice, stage, cue->frame, cue->fade_frames);
        break;
    case CUE_CANCEL:
        cancel(voice, stage, cue->frame);
        break;
    default:
        break;
    }
}

void choir_aim(struct choir *choir, const struct stage *stage)
{
    for (int i = 0; i < choir->sounding; i++)
        voice_aim(choir->order[i], stage);
}

void choir_mix(struct choir *choir, const struct stage *stage, struct bus *bus)
{
    int kept = 0;
    for (int i = 0; i < choir->sounding; i++) {
        struct voice *voice = choir->order[i];
        if (voice_mix(voice, stage, bus)) {
            choir->order[i] = choir->order[kept];
            choir->order[kept++] = voice;
        } else if (choir->in_slot[voice->slot] == voice) {
            choir->in_slot[voice->slot] = NULL;
        }
    }
    choir->sounding = kept;
}
