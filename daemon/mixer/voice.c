#include "mixer/voice.h"

#include <assert.h>
#include <stddef.h>

#include "base/numbers.h"

/* A stop that takes longer than this may be half of a crossfade, and keeps equal power. */
enum { GENTLE_STOP_MS = 50 };

/* The end of a sound that has none of its own. */
static const int64_t never_frame = INT64_MAX / 4;

_Static_assert(KERNEL_BLOCK % GENERATOR_BLOCK == 0 && (int)QUANTUM_MAX <= GENERATOR_FRAMES_MAX,
               "a generator makes a quantum in one call");

/* Where a clip or a generator would end if it were left alone. */
static int64_t own_end_frame(const struct voice *voice)
{
    if (voice->generator || clip_reader_loops(&voice->clip.reader))
        return never_frame;
    return clip_reader_end_frame(&voice->clip.reader);
}

static bool start_clip(struct voice *voice, const struct mix_context *context,
                       const struct cue *cue)
{
    /* Past its end, a clip may already have been freed. */
    if (cue->end_frame && cue->end_frame <= context->frame)
        return false;
    const struct clip_cue *play = &cue->clip;
    int fade_in_frames = MAX(play->fade_in_frames, 0);
    if (voice->generator) {
        generator_start(voice->generator, play->generator, play->seed, play->strength,
                        context->rate_hz);
        voice->clip.strength = play->strength;
        voice->clip.pitch = (float)play->speed;
        /* It makes whole quanta, so only its fades keep it within its time. */
        fade_in_frames = MAX(fade_in_frames, context->short_fade_frames);
    } else {
        clip_reader_start(&voice->clip.reader, cue);
    }
    clip_filter_start(&voice->clip.filter, play->lowpass_hz);
    const struct spread spread = panner_spread(&context->panner, play);
    voice_output_start(&voice->output, context, cue, STEM_CLIPS, &spread);

    int fade_out_frames = MAX(play->fade_out_frames, 0);
    voice->end_frame = own_end_frame(voice);
    if (cue->end_frame && cue->end_frame < voice->end_frame) {
        if (voice->end_frame - cue->end_frame > context->short_fade_frames)
            fade_out_frames = MAX(fade_out_frames, context->short_fade_frames);
        voice->end_frame = cue->end_frame;
    }
    voice->silent_frame = voice->end_frame;
    voice->fades[FADE_IN] = (struct fade){cue->frame, cue->frame + fade_in_frames};
    voice->fades[FADE_OUT] = (struct fade){voice->end_frame, voice->end_frame - fade_out_frames};
    if (cue->frame < context->frame)
        voice->fades[FADE_JOIN] = (struct fade){
            context->frame, context->frame + context->short_fade_frames, .gentle = true};
    return true;
}

bool voice_start(struct voice *voice, const struct mix_context *context, const struct cue *cue,
                 struct generator *generator)
{
    assert(cue->kind == CUE_CLIP || cue->kind == CUE_SONG);
    memset(voice, 0, offsetof(struct voice, output));
    voice->voice_index = cue->voice_index;
    voice->serial = cue->serial;
    voice->generator = generator;
    voice->output_set = cue->output_set;
    voice->start_frame = cue->frame;
    voice->stopped_gain = 1;
    if (cue->kind == CUE_SONG) {
        voice_output_start(&voice->output, context, cue, STEM_BIRDS, &(struct spread){.sides = 1});
        voice->end_frame = MAX(cue->frame + cue->song_frames, cue->end_frame);
        voice->silent_frame = context->frame - context->tail_frames;
    } else if (!start_clip(voice, context, cue)) {
        return false;
    }
    return voice->end_frame > context->frame;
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
    if (voice->output.stem != STEM_BIRDS || cue->frame < context->frame)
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
    if (voice->output.stem != STEM_CLIPS || fade_exists(&voice->fades[FADE_STOP]) ||
        frame >= MIN(voice->end_frame, cue->end_frame))
        return;
    if (voice->generator) {
        voice->clip.pitch = (float)cue->clip.speed;
    } else {
        clip_reader_advance(&voice->clip.reader, frame);
        clip_reader_set_speed(&voice->clip.reader, cue->clip.speed);
    }
    const int64_t end_frame = MIN(own_end_frame(voice), cue->end_frame);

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

static void read_clip(struct voice *voice, const struct mix_context *context, const float **samples,
                      float (*scratch)[QUANTUM_MAX])
{
    struct clip_reader *reader = &voice->clip.reader;
    clip_reader_advance(reader, MAX(context->frame, voice->start_frame));
    for (int channel = 0; channel < CLIP_CHANNELS_MAX && reader->channels[channel]; channel++)
        samples[channel] =
            clip_reader_read(reader, context, channel, voice->end_frame, scratch[channel]);
    const struct spread *spread = &voice->output.spread;
    if (spread->form == CLIP_AMBIX && spread->sides == AMBIX_BEAMS) {
        ambix_beams(samples, scratch, context->quantum);
        for (int beam = 0; beam < AMBIX_BEAMS; beam++)
            samples[beam] = scratch[beam];
    }
}

/* Points at each side's quantum, which may be in its scratch. */
static void read_sides(struct voice *voice, const struct mix_context *context,
                       const float **samples, float (*scratch)[QUANTUM_MAX])
{
    if (voice->output.stem == STEM_BIRDS) {
        sing_until(voice, context, context->frame + context->quantum);
        samples[0] = voice->song.samples;
    } else if (voice->generator) {
        generator_run(voice->generator, voice->clip.strength, voice->clip.pitch, scratch[0],
                      scratch[1], context->quantum);
        samples[0] = scratch[0];
        samples[1] = scratch[1];
    } else {
        read_clip(voice, context, samples, scratch);
    }
}

bool voice_mix(struct voice *voice, const struct mix_context *context,
               const struct voice_buses *buses)
{
    const bool is_clip = voice->output.stem == STEM_CLIPS;
    voice_output_begin(&voice->output);
    if (is_clip)
        slew_step(&voice->clip.filter.octaves);
    if (context->frame < voice->silent_frame + context->tail_frames) {
        _Alignas(64) float scratch[SIDES_MAX][QUANTUM_MAX];
        const float *sides[SIDES_MAX] = {0};
        read_sides(voice, context, sides, scratch);
        for (int side = 0; side < SIDES_MAX && sides[side]; side++) {
            const float *samples = apply_fades(voice, context, sides[side], scratch[side]);
            if (is_clip)
                samples =
                    clip_filter_run(&voice->clip.filter, context, side, samples, scratch[side]);
            voice_output_add(&voice->output, context, side, samples, scratch[side], buses);
        }
    }
    voice_output_end(&voice->output);
    return context->frame + context->quantum < voice->end_frame + context->tail_frames;
}
