#include "mixer/voice_pool.h"

#include <assert.h>

#include "base/numbers.h"

void voice_pool_init(struct voice_pool *pool)
{
    for (int i = 0; i < VOICE_POOL_SIZE; i++)
        pool->order[i] = &pool->voices[i];
}

static void start(struct voice_pool *pool, const struct mix_context *context, const struct cue *cue)
{
    if (pool->cancelled[cue->voice_index] == cue->serial + UINT64_C(1) ||
        pool->sounding == VOICE_POOL_SIZE)
        return;
    struct voice *voice = pool->order[pool->sounding];
    if (!voice_start(voice, context, cue))
        return;
    if (pool->by_index[cue->voice_index])
        voice_stop(pool->by_index[cue->voice_index], context, cue->frame, 0);
    pool->by_index[cue->voice_index] = voice;
    pool->sounding++;
}

static void cancel(struct voice *voice, const struct mix_context *context, int64_t frame)
{
    if (voice->start_frame >= context->frame)
        voice->gain = slew_at(0);
    voice_stop(voice, context, frame, 0);
}

void voice_pool_handle_cue(struct voice_pool *pool, const struct mix_context *context,
                           const struct cue *cue)
{
    assert(cue->voice_index >= 0 && cue->voice_index < COUNT_OF(pool->by_index));
    if (cue->kind == CUE_CLIP || cue->kind == CUE_SONG) {
        start(pool, context, cue);
        return;
    }
    struct voice *voice = pool->by_index[cue->voice_index];
    if (!voice || voice->serial != cue->serial) {
        if (cue->kind == CUE_CANCEL)
            pool->cancelled[cue->voice_index] =
                MAX(pool->cancelled[cue->voice_index], cue->serial + UINT64_C(1));
        return;
    }
    switch (cue->kind) {
    case CUE_SYLLABLE:
        voice_sing(voice, context, cue);
        break;
    case CUE_MOVE:
        memcpy(voice->place, cue->place, sizeof voice->place);
        voice_aim(voice, context);
        break;
    case CUE_GAIN:
        slew_aim(&voice->gain, cue->gain, context->slew_quanta);
        break;
    case CUE_SPEED:
        voice_set_speed(voice, context, cue);
        break;
    case CUE_LOWPASS:
        if (voice->stem == STEM_CLIPS)
            clip_filter_aim(&voice->clip.filter, context, cue->clip.lowpass_hz);
        break;
    case CUE_STOP:
        voice_stop(voice, context, cue->frame, cue->fade_frames);
        break;
    case CUE_CANCEL:
        cancel(voice, context, cue->frame);
        break;
    default:
        break;
    }
}

void voice_pool_aim(struct voice_pool *pool, const struct mix_context *context)
{
    for (int i = 0; i < pool->sounding; i++)
        voice_aim(pool->order[i], context);
}

void voice_pool_mix(struct voice_pool *pool, const struct mix_context *context,
                    struct bus *const *buses)
{
    int kept = 0;
    for (int i = 0; i < pool->sounding; i++) {
        struct voice *voice = pool->order[i];
        if (voice_mix(voice, context, buses[voice->output_set])) {
            pool->order[i] = pool->order[kept];
            pool->order[kept++] = voice;
        } else if (pool->by_index[voice->voice_index] == voice) {
            pool->by_index[voice->voice_index] = NULL;
        }
    }
    pool->sounding = kept;
}
