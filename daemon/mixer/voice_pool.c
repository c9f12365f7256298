#include "mixer/voice_pool.h"

#include <assert.h>

#include "base/numbers.h"

void voice_pool_init(struct voice_pool *pool)
{
    for (int i = 0; i < VOICE_POOL_SIZE; i++)
        pool->order[i] = &pool->voices[i];
    for (int i = 0; i < GENERATOR_SLOTS; i++)
        pool->free_generators[pool->free_generator_count++] = (void *)pool->generators[i];
}

static void start(struct voice_pool *pool, const struct mix_context *context, const struct cue *cue)
{
    if (pool->cancelled[cue->voice_index] == cue->serial + UINT64_C(1) ||
        pool->sounding == VOICE_POOL_SIZE)
        return;
    struct voice *voice = pool->order[pool->sounding];
    struct generator *generator = NULL;
    if (cue->kind == CUE_CLIP && cue->clip.generator != POOL_GENERATOR_NONE) {
        if (!pool->free_generator_count)
            return;
        generator = pool->free_generators[pool->free_generator_count - 1];
    }
    if (!voice_start(voice, context, cue, generator))
        return;
    if (generator)
        pool->free_generator_count--;
    if (pool->by_index[cue->voice_index])
        voice_stop(pool->by_index[cue->voice_index], context, cue->frame, 0);
    pool->by_index[cue->voice_index] = voice;
    pool->sounding++;
}

static void cancel(struct voice *voice, const struct mix_context *context, int64_t frame)
{
    if (voice->start_frame >= context->frame)
        voice->output.gain = slew_at(0);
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
        memcpy(voice->output.place, cue->place, sizeof voice->output.place);
        voice_output_aim(&voice->output, context);
        break;
    case CUE_GAIN:
        slew_aim(&voice->output.gain, cue->gain, context->slew_quanta);
        break;
    case CUE_SEND:
        slew_aim(&voice->output.send, cue->send, context->slew_quanta);
        break;
    case CUE_SPEED:
        voice_set_speed(voice, context, cue);
        break;
    case CUE_LOWPASS:
        if (voice->output.stem == STEM_CLIPS)
            clip_filter_aim(&voice->clip.filter, context, cue->clip.lowpass_hz);
        break;
    case CUE_STRENGTH:
        if (voice->generator)
            voice->clip.strength = cue->clip.strength;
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
        voice_output_aim(&pool->order[i]->output, context);
}

void voice_pool_mix(struct voice_pool *pool, const struct mix_context *context,
                    const struct voice_buses *buses)
{
    int kept = 0;
    for (int i = 0; i < pool->sounding; i++) {
        struct voice *voice = pool->order[i];
        if (i + 2 < pool->sounding)
            voice_prefetch(pool->order[i + 2]);
        if (i + 1 < pool->sounding)
            voice_prefetch_samples(pool->order[i + 1], context);
        if (voice_mix(voice, context, &buses[voice->output_set])) {
            pool->order[i] = pool->order[kept];
            pool->order[kept++] = voice;
            continue;
        }
        if (pool->by_index[voice->voice_index] == voice)
            pool->by_index[voice->voice_index] = NULL;
        if (voice->generator)
            pool->free_generators[pool->free_generator_count++] = voice->generator;
    }
    pool->sounding = kept;
}
