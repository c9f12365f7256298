#include "mixer/voice.h"

#include <assert.h>

#include "base/numbers.h"

/* A stop that takes longer than this may be half of a crossfade, and keeps equal power. */
enum { GENTLE_STOP_MS = 50 };

static const double speed_min = 1.0 / 256, speed_max = 256;

static uint64_t step_of_speed(double speed)
{
    return (uint64_t)llround(CLAMP(speed, speed_min, speed_max) * STRIDE_ONE);
}

static bool start_clip(struct voice *voice, const struct mix_context *context,
                       const struct cue *cue)
{
    /* Past its end, a clip may already have been freed. */
    if (cue->end_frame && cue->end_frame <= context->frame)
        return false;
    const struct clip_cue *play = &cue->clip;
    const struct clip *clip = play->clip;
    const int64_t first = CLAMP(play->first_frame, 0, clip->frames);
    const uint64_t step = step_of_speed(play->speed);
    const uint64_t length = (uint64_t)(clip->frames - first) * STRIDE_ONE;
    voice->clip.channels[0] = clip->channels[0];
    voice->clip.channels[1] = clip->channels[1];
    voice->clip.stride = (struct stride){(uint64_t)first * STRIDE_ONE, step};
    voice->clip.stride_frame = cue->frame;
    voice->clip.frames = clip->frames;
    clip_filter_start(&voice->clip.filter, play->lowpass_hz);
    voice->sides = clip->channels[1] ? 2 : 1;
    voice->width = play->width;

    int fade_out_frames = MAX(play->fade_out_frames, 0);
    voice->end_frame = cue->frame + (int64_t)((length + step - 1) / step);
    if (cue->end_frame && cue->end_frame < voice->end_frame) {
        if (voice->end_frame - cue->end_frame > context->short_fade_frames)
            fade_out_frames = MAX(fade_out_frames, context->short_fade_frames);
        voice->end_frame = cue->end_frame;
    }
    voice->silent_frame = voice->end_frame;
    voice->fades[FADE_IN] = (struct fade){cue->frame, cue->frame + MAX(play->fade_in_frames, 0)};
    voice->fades[FADE_OUT] = (struct fade){voice->end_frame, voice->end_frame - fade_out_frames};
    if (cue->frame < context->frame)
        voice->fades[FADE_JOIN] = (struct fade){
            context->frame, context->frame + context->short_fade_frames, .gentle = true};
    return true;
}

bool voice_start(struct voice *voice, const struct mix_context *context, const struct cue *cue)
{
    assert(cue->kind == CUE_CLIP || cue->kind == CUE_SONG);
    memset(voice, 0, sizeof *voice);
    voice->voice_index = cue->voice_index;
    voice->serial = cue->serial;
    voice->output_set = cue->output_set;
    voice->stem = cue->kind == CUE_CLIP ? STEM_CLIPS : STEM_BIRDS;
    voice->start_frame = cue->frame;
    voice->gain = slew_at(cue->gain);
    voice->stopped_gain = 1;
    if (cue->kind == CUE_SONG) {
        voice->sides = 1;
        voice->end_frame = MAX(cue->frame + cue->song_frames, cue->end_frame);
        voice->silent_frame = context->frame - context->tail_frames;
    } else if (!start_clip(voice, context, cue)) {
        return false;
    }
    memcpy(voice->place, cue->place, sizeof voice->place);
    panner_aim(&context->panner, &context->law, voice->place, voice->width, voice->sides,
               &voice->goal);
    voice->aim = voice->goal;
    return voice->end_frame > context->frame;
}

void voice_aim(struct voice *voice, const struct mix_context *context)
{
    panner_aim(&context->panner, &context->law, voice->place, voice->width, voice->sides,
               &voice->goal);
    for (int side = 0; side < voice->sides; side++)
        voice->aim.channels[side] |= voice->goal.channels[side];
    voice->aim_quanta_left = context->slew_quanta;
}

/* Fills the song's quantum up to a frame. */
static void sing_until(struct voice *voice, const struct mix_context *context, int64_t frame)
{
    const int64_t from = MAX(voice->song.sung_frame, context->frame);
    if (frame <= from)
        return;
    float *samples = voice->song.samples + (from - context->frame);
    assert(frame <= context->frame + context->quantum);
    const int count = (int)(frame - from);
    const int sung = from < MIN(voice->silent_frame, voice->end_frame)
                         ? syrinx_sing(&voice->song.syrinx, samples, count)
                         : 0;
    memset(samples + sung, 0, (count - sung) * sizeof *samples);
    voice->song.sung_frame = frame;
}

static bool fade_exists(const struct fade *fade)
{
    return fade->silent_frame != fade->full_frame;
}

void voice_sing(struct voice *voice, const struct mix_context *context, const struct cue *cue)
{
    /* A late syllable is left out: it would run into the next. */
    if (voice->stem != STEM_BIRDS || cue->frame < context->frame)
        return;
    sing_until(voice, context, cue->frame);
    syrinx_start(&voice->song.syrinx, &cue->syllable, context->rate_hz);
    voice->silent_frame = cue->frame + cue->syllable.frames;
    if (!fade_exists(&voice->fades[FADE_STOP]))
        voice->end_frame = MAX(voice->end_frame, voice->silent_frame);
}

/* Stretches time about a frame, at which the fade keeps its level. */
static void fade_stretch(struct fade *fade, int64_t frame, double times)
{
    fade->silent_frame = frame + llround((double)(fade->silent_frame - frame) * times);
    fade->full_frame = frame + llround((double)(fade->full_frame - frame) * times);
}

void voice_set_speed(struct voice *voice, const struct mix_context *context, const struct cue *cue)
{
    const int64_t frame = MAX(context->frame, voice->start_frame);
    if (voice->stem != STEM_CLIPS || fade_exists(&voice->fades[FADE_STOP]) ||
        frame >= MIN(voice->end_frame, cue->end_frame))
        return;
    struct stride *stride = &voice->clip.stride;
    stride->position += stride->step * (uint64_t)(frame - voice->clip.stride_frame);
    stride->step = step_of_speed(cue->clip.speed);
    voice->clip.stride_frame = frame;
    const uint64_t length = (uint64_t)voice->clip.frames * STRIDE_ONE;
    assert(stride->position < length);
    const int64_t left_frames = (int64_t)((length - stride->position - 1) / stride->step) + 1;
    const int64_t end_frame = MIN(frame + left_frames, cue->end_frame);

    /* Fades under way stretch with the clip, so the two halves of a crossfade still match. */
    const double times = (double)(end_frame - frame) / (double)(voice->end_frame - frame);
    struct fade *in = &voice->fades[FADE_IN], *out = &voice->fades[FADE_OUT];
    if (frame < in->full_frame)
        fade_stretch(in, frame, times);
    if (frame > out->full_frame) {
        fade_stretch(out, frame, times);
    } else {
        const int64_t fade_frames = MIN(out->silent_frame - out->full_frame, end_frame - frame);
        *out = (struct fade){end_frame, end_frame - fade_frames};
    }
    voice->end_frame = voice->silent_frame = end_frame;
}

/* Whether the fade lowers any frame of the quantum. */
static bool fade_is_felt(const struct fade *fade, const struct mix_context *context)
{
    if (fade->silent_frame < fade->full_frame)
        return context->frame < fade->full_frame;
    return fade_exists(fade) && context->frame + context->quantum > fade->full_frame;
}

static void fade_apply(const struct fade *fade, const struct mix_context *context, float *samples,
                       int count)
{
    assert(fade_exists(fade));
    const double step = 1 / (double)(fade->full_frame - fade->silent_frame);
    const struct slope share = {(float)((double)(context->frame - fade->silent_frame) * step),
                                (float)step};
    context->kernels->fade(samples, share, count);
    if (fade->gentle)
        context->kernels->fade(samples, share, count);
}

void voice_stop(struct voice *voice, const struct mix_context *context, int64_t frame,
                int fade_frames)
{
    struct fade *stop = &voice->fades[FADE_STOP];
    frame = MAX(frame, context->frame);
    fade_frames = MAX(fade_frames, context->short_fade_frames);
    if (fade_exists(stop)) {
        if (frame + fade_frames >= stop->silent_frame)
            return;
        fade_apply(stop, context, &voice->stopped_gain, 1);
    }
    *stop = (struct fade){frame + fade_frames, frame,
                          .gentle = fade_frames < context->rate_hz * GENTLE_STOP_MS / 1000};
    voice->end_frame = MIN(voice->end_frame, stop->silent_frame);
}

/* A processor follows a few streams of memory by itself, but not one for each voice. It must be
 * inlined, since GCC drops a call that does nothing but prefetch. */
ALWAYS_INLINE void fetch_next_quantum(const float *signal, struct stride stride, int quantum)
{
    const uint64_t cache_channel_frames = 16, span = stride.step * (uint64_t)quantum;
    const uint64_t first = (stride.position + span) / STRIDE_ONE + cache_channel_frames;
    for (uint64_t frame = 0; frame <= span / STRIDE_ONE; frame += cache_channel_frames)
        __builtin_prefetch(signal + first + frame);
}

static const float *read_clip(const struct voice *voice, const struct mix_context *context,
                              int side, float *scratch)
{
    const int from = (int)MAX(voice->start_frame - context->frame, 0);
    const int until = (int)CLAMP(voice->end_frame - context->frame, from, context->quantum);
    const int count = until - from;
    const float *signal = voice->clip.channels[side];
    struct stride stride = voice->clip.stride;
    stride.position += stride.step * (uint64_t)(context->frame + from - voice->clip.stride_frame);
    if (voice->end_frame - context->frame > 3 * context->quantum)
        fetch_next_quantum(signal, stride, context->quantum);
    if (count == context->quantum)
        return interpolator_read(&context->interpolator, signal, stride, scratch, count);
    memset(scratch, 0, context->quantum * sizeof *scratch);
    if (count)
        memmove(scratch + from,
                interpolator_read(&context->interpolator, signal, stride, scratch + from, count),
                count * sizeof *scratch);
    return scratch;
}

static float *writable(const float *samples, float *scratch, const struct mix_context *context)
{
    return samples == scratch ? scratch
                              : memcpy(scratch, samples, context->quantum * sizeof *scratch);
}

static const float *apply_fades(const struct voice *voice, const struct mix_context *context,
                                const float *samples, float *scratch)
{
    for (int i = 0; i < FADE_COUNT; i++)
        if (fade_is_felt(&voice->fades[i], context)) {
            samples = writable(samples, scratch, context);
            fade_apply(&voice->fades[i], context, scratch, context->quantum);
        }
    if (voice->stopped_gain != 1) {
        samples = writable(samples, scratch, context);
        context->kernels->scale(scratch, (struct slope){voice->stopped_gain}, context->quantum);
    }
    return samples;
}

/* How a part of the aim changes over this quantum. */
static struct slope aim_slope(const struct voice *voice, const struct mix_context *context,
                              float now, float goal)
{
    return slope_between(now, slew_towards(now, goal, voice->aim_quanta_left), context->quantum);
}

static void add_to_channels(const struct voice *voice, const struct mix_context *context, int side,
                            uint64_t channels, const float *samples, struct bus *bus)
{
    const struct slew *stem = &context->stems[voice->stem];
    const float from = voice->gain.from * stem->from;
    const float to = voice->gain.to * stem->to;
    while (channels) {
        const int channel = channels_take(&channels);
        const float now = voice->aim.gains[side][channel];
        const float next =
            slew_towards(now, voice->goal.gains[side][channel], voice->aim_quanta_left);
        context->kernels->add(samples, slope_between(now * from, next * to, context->quantum),
                              bus_open(bus, channel), context->quantum);
    }
}

static void add_to_ears(struct voice *voice, const struct mix_context *context, int side,
                        const float *samples, struct bus *bus)
{
    /* Frames after the quantum are read when the lag is least, though with no weight. */
    float recent[EAR_HISTORY_FRAMES + QUANTUM_MAX + CUBIC_REACH], scratch[QUANTUM_MAX];
    float *history = voice->ear_history[side];
    memcpy(recent, history, sizeof voice->ear_history[side]);
    memcpy(recent + EAR_HISTORY_FRAMES, samples, context->quantum * sizeof *samples);
    memset(recent + EAR_HISTORY_FRAMES + context->quantum, 0, CUBIC_REACH * sizeof *recent);
    memcpy(history, recent + context->quantum, sizeof voice->ear_history[side]);
    for (int ear = 0; ear < 2; ear++) {
        const uint64_t ear_channels = (channel_bit(EAR_CHANNELS) - 1) << (ear * EAR_CHANNELS);
        const uint64_t channels = voice->aim.channels[side] & ear_channels;
        if (!channels)
            continue;
        const struct slope lag =
            aim_slope(voice, context, voice->aim.lag_frames[ear], voice->goal.lag_frames[ear]);
        const double first = EAR_HISTORY_FRAMES - EAR_LAG_MIN_FRAMES - (double)lag.start;
        const struct stride stride = {(uint64_t)(first * STRIDE_ONE),
                                      (uint64_t)((1 - (double)lag.step) * STRIDE_ONE)};
        add_to_channels(
            voice, context, side, channels,
            interpolator_read(&context->interpolator, recent, stride, scratch, context->quantum),
            bus);
    }
}

static void mix_side(struct voice *voice, const struct mix_context *context, int side,
                     struct bus *bus)
{
    _Alignas(64) float scratch[QUANTUM_MAX];
    const float *samples =
        voice->stem == STEM_CLIPS ? read_clip(voice, context, side, scratch) : voice->song.samples;
    samples = apply_fades(voice, context, samples, scratch);
    if (voice->stem == STEM_CLIPS)
        samples = clip_filter_run(&voice->clip.filter, context, side, samples, scratch);
    if (voice->aim.dullness > 0 || voice->goal.dullness > 0) {
        context->kernels->dull(&context->air, &voice->air_state[side], samples,
                               aim_slope(voice, context, voice->aim.dullness, voice->goal.dullness),
                               scratch, context->quantum);
        samples = scratch;
    }
    if (context->panner.kind == MIX_LAYOUT_BINAURAL)
        add_to_ears(voice, context, side, samples, bus);
    else
        add_to_channels(voice, context, side, voice->aim.channels[side], samples, bus);
}

static void step_aim(struct voice *voice)
{
    struct aim *aim = &voice->aim;
    const struct aim *goal = &voice->goal;
    const int left = voice->aim_quanta_left--;
    aim->dullness = slew_towards(aim->dullness, goal->dullness, left);
    for (int ear = 0; ear < 2; ear++)
        aim->lag_frames[ear] = slew_towards(aim->lag_frames[ear], goal->lag_frames[ear], left);
    for (int side = 0; side < voice->sides; side++) {
        for (uint64_t channels = aim->channels[side]; channels;) {
            const int channel = channels_take(&channels);
            float *gain = &aim->gains[side][channel];
            *gain = slew_towards(*gain, goal->gains[side][channel], left);
            /* A voice that never rests would otherwise feed every channel that it has ever passed.
             */
            if (!(goal->channels[side] & channel_bit(channel)) && fabsf(*gain) < 1e-6f) {
                *gain = 0;
                aim->channels[side] &= ~channel_bit(channel);
            }
        }
    }
}

bool voice_mix(struct voice *voice, const struct mix_context *context, struct bus *bus)
{
    const int64_t next_frame = context->frame + context->quantum;
    slew_step(&voice->gain);
    if (voice->stem == STEM_CLIPS)
        slew_step(&voice->clip.filter.octaves);
    if (context->frame < voice->silent_frame + context->tail_frames) {
        if (voice->stem == STEM_BIRDS)
            sing_until(voice, context, next_frame);
        for (int side = 0; side < voice->sides; side++)
            mix_side(voice, context, side, bus);
    }
    if (voice->aim_quanta_left)
        step_aim(voice);
    return next_frame < voice->end_frame + context->tail_frames;
}
