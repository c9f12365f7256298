#include "mixer/voice.h"

#include "base/numbers.h"

/* A stop that takes longer than this may be half of a crossfade, and keeps equal power. */
enum { GENTLE_STOP_MS = 50 };

static const double speed_min = 1.0 / 256, speed_max = 256;

static bool start_clip(struct voice *voice, const struct stage *stage, const struct cue *cue)
{
    /* Past its end, a clip may already have been freed. */
    if (cue->end_frame && cue->end_frame <= stage->frame)
        return false;
    const struct clip_cue *play = &cue->clip;
    const struct clip *clip = play->clip;
    const int64_t first = CLAMP(play->first_frame, 0, clip->frames);
    const uint64_t step = (uint64_t)llround(CLAMP(play->speed, speed_min, speed_max) * STRIDE_ONE);
    const uint64_t length = (uint64_t)(clip->frames - first) * STRIDE_ONE;
    voice->clip.channels[0] = clip->channels[0];
    voice->clip.channels[1] = clip->channels[1];
    voice->clip.stride = (struct stride){(uint64_t)first * STRIDE_ONE, step};
    voice->sides = clip->channels[1] ? 2 : 1;
    voice->width = play->width;

    int fade_out_frames = MAX(play->fade_out_frames, 0);
    voice->end_frame = cue->frame + (int64_t)((length + step - 1) / step);
    if (cue->end_frame && cue->end_frame < voice->end_frame) {
        if (voice->end_frame - cue->end_frame > stage->short_fade_frames)
            fade_out_frames = MAX(fade_out_frames, stage->short_fade_frames);
        voice->end_frame = cue->end_frame;
    }
    voice->silent_frame = voice->end_frame;
    voice->fades[FADE_IN] = (struct fade){cue->frame, cue->frame + MAX(play->fade_in_frames, 0)};
    voice->fades[FADE_OUT] = (struct fade){voice->end_frame, voice->end_frame - fade_out_frames};
    if (cue->frame < stage->frame)
        voice->fades[FADE_JOIN] =
            (struct fade){stage->frame, stage->frame + stage->short_fade_frames, .gentle = true};
    return true;
}

bool voice_start(struct voice *voice, const struct stage *stage, const struct cue *cue)
{
    memset(voice, 0, sizeof *voice);
    voice->slot = cue->slot;
    voice->serial = cue->serial;
    voice->stem = cue->kind == CUE_CLIP ? STEM_CLIPS : STEM_BIRDS;
    voice->start_frame = cue->frame;
    voice->gain = glide_at(cue->gain);
    voice->stopped_gain = 1;
    if (cue->kind == CUE_SONG) {
        voice->sides = 1;
        voice->end_frame = MAX(cue->frame + cue->song_frames, cue->end_frame);
        voice->silent_frame = stage->frame - stage->tail_frames;
    } else if (!start_clip(voice, stage, cue)) {
        return false;
    }
    memcpy(voice->place, cue->place, sizeof voice->place);
    panner_aim(&stage->panner, &stage->law, voice->place, voice->width, voice->sides, &voice->goal);
    voice->aim = voice->goal;
    return voice->end_frame > stage->frame;
}

void voice_aim(struct voice *voice, const struct stage *stage)
{
    panner_aim(&stage->panner, &stage->law, voice->place, voice->width, voice->sides, &voice->goal);
    for (int side = 0; side < voice->sides; side++)
        voice->aim.lines[side] |= voice->goal.lines[side];
    voice->aim_quanta_left = stage->glide_quanta;
}

/* Fills the song's quantum up to a frame. */
static void sing_until(struct voice *voice, const struct stage *stage, int64_t frame)
{
    const int64_t from = MAX(voice->song.sung_frame, stage->frame);
    if (frame <= from)
        return;
    float *samples = voice->song.samples + (from - stage->frame);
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

void voice_sing(struct voice *voice, const struct stage *stage, const struct cue *cue)
{
    /* A late syllable is left out: it would run into the next. */
    if (voice->stem != STEM_BIRDS || cue->frame < stage->frame)
        return;
    sing_until(voice, stage, cue->frame);
    syrinx_start(&voice->song.syrinx, &cue->syllable, stage->rate_hz);
    voice->silent_frame = cue->frame + cue->syllable.frames;
    if (!fade_exists(&voice->fades[FADE_STOP]))
        voice->end_frame = MAX(voice->end_frame, voice->silent_frame);
}

/* Whether the fade lowers any frame of the quantum. */
static bool fade_is_felt(const struct fade *fade, const struct stage *stage)
{
    if (fade->silent_frame < fade->full_frame)
        return stage->frame < fade->full_frame;
    return fade_exists(fade) && stage->frame + stage->quantum > fade->full_frame;
}

static void fade_apply(const struct fade *fade, const struct stage *stage, float *samples,
                       int count)
{
    const double step = 1 / (double)(fade->full_frame - fade->silent_frame);
    const struct slope share = {(float)((double)(stage->frame - fade->silent_frame) * step),
                                (float)step};
    for (int turn = 0; turn <= fade->gentle; turn++)
        stage->kernels->fade(samples, share, count);
}

void voice_stop(struct voice *voice, const struct stage *stage, int64_t frame, int fade_frames)
{
    struct fade *stop = &voice->fades[FADE_STOP];
    frame = MAX(frame, stage->frame);
    fade_frames = MAX(fade_frames, stage->short_fade_frames);
    if (fade_exists(stop)) {
        if (frame + fade_frames >= stop->silent_frame)
            return;
        fade_apply(stop, stage, &voice->stopped_gain, 1);
    }
    *stop = (struct fade){frame + fade_frames, frame,
                          .gentle = fade_frames < stage->rate_hz * GENTLE_STOP_MS / 1000};
    voice->end_frame = MIN(voice->end_frame, stop->silent_frame);
}

/* A processor follows a few streams of memory by itself, but not one for each voice. It must be
 * inlined, since GCC drops a call that does nothing but prefetch. */
ALWAYS_INLINE void fetch_next_quantum(const float *signal, struct stride stride, int quantum)
{
    const uint64_t line_frames = 16, span = stride.step * (uint64_t)quantum;
    const uint64_t first = (stride.position + span) / STRIDE_ONE + line_frames;
    for (uint64_t frame = 0; frame <= span / STRIDE_ONE; frame += line_frames)
        __builtin_prefetch(signal + first + frame);
}

static const float *read_clip(const struct voice *voice, const struct stage *stage, int side,
                              float *scratch)
{
    const int from = (int)MAX(voice->start_frame - stage->frame, 0);
    const int until = (int)CLAMP(voice->end_frame - stage->frame, from, stage->quantum);
    const int count = until - from;
    const float *signal = voice->clip.channels[side];
    struct stride stride = voice->clip.stride;
    stride.position += stride.step * (uint64_t)(stage->frame + from - voice->start_frame);
    if (voice->end_frame - stage->frame > 3 * stage->quantum)
        fetch_next_quantum(signal, stride, stage->quantum);
    if (count == stage->quantum)
        return sampler_read(&stage->sampler, signal, stride, scratch, count);
    memset(scratch, 0, stage->quantum * sizeof *scratch);
    if (count)
        memmove(scratch + from,
                sampler_read(&stage->sampler, signal, stride, scratch + from, count),
                count * sizeof *scratch);
    return scratch;
}

static float *writable(const float *samples, float *scratch, const struct stage *stage)
{
    return samples == scratch ? scratch
                              : memcpy(scratch, samples, stage->quantum * sizeof *scratch);
}

static const float *apply_fades(const struct voice *voice, const struct stage *stage,
                                const float *samples, float *scratch)
{
    for (int i = 0; i < FADE_COUNT; i++)
        if (fade_is_felt(&voice->fades[i], stage)) {
            samples = writable(samples, scratch, stage);
            fade_apply(&voice->fades[i], stage, scratch, stage->quantum);
        }
    if (voice->stopped_gain != 1) {
        samples = writable(samples, scratch, stage);
        stage->kernels->scale(scratch, (struct slope){voice->stopped_gain}, stage->quantum);
    }
    return samples;
}

/* How a part of the aim changes over this quantum. */
static struct slope aim_slope(const struct voice *voice, const struct stage *stage, float now,
                              float goal)
{
    return slope_between(now, glide_towards(now, goal, voice->aim_quanta_left), stage->quantum);
}

static void add_to_lines(const struct voice *voice, const struct stage *stage, int side,
                         uint64_t lines, const float *samples, struct bus *bus)
{
    const struct glide *stem = &stage->stems[voice->stem];
    const float from = voice->gain.from * stem->from;
    const float to = voice->gain.to * stem->to;
    while (lines) {
        const int line = lines_take(&lines);
        const float now = voice->aim.gains[side][line];
        const float next =
            glide_towards(now, voice->goal.gains[side][line], voice->aim_quanta_left);
        stage->kernels->add(samples, slope_between(now * from, next * to, stage->quantum),
                            bus_open(bus, line), stage->quantum);
    }
}

static void add_to_ears(struct voice *voice, const struct stage *stage, int side,
                        const float *samples, struct bus *bus)
{
    /* Frames after the quantum are read when the lag is least, though with no weight. */
    float recent[EAR_HISTORY_FRAMES + QUANTUM_MAX + CUBIC_REACH], scratch[QUANTUM_MAX];
    float *history = voice->ear_history[side];
    memcpy(recent, history, sizeof voice->ear_history[side]);
    memcpy(recent + EAR_HISTORY_FRAMES, samples, stage->quantum * sizeof *samples);
    memset(recent + EAR_HISTORY_FRAMES + stage->quantum, 0, CUBIC_REACH * sizeof *recent);
    memcpy(history, recent + stage->quantum, sizeof voice->ear_history[side]);
    for (int ear = 0; ear < 2; ear++) {
        const uint64_t lines = voice->aim.lines[side] & (line_bit(EAR_LINES) - 1)
                                                            << ear * EAR_LINES;
        if (!lines)
            continue;
        const struct slope lag =
            aim_slope(voice, stage, voice->aim.lag_frames[ear], voice->goal.lag_frames[ear]);
        const double first = EAR_HISTORY_FRAMES - EAR_LAG_MIN_FRAMES - (double)lag.start;
        const struct stride stride = {(uint64_t)(first * STRIDE_ONE),
                                      (uint64_t)((1 - (double)lag.step) * STRIDE_ONE)};
        add_to_lines(voice, stage, side, lines,
                     sampler_read(&stage->sampler, recent, stride, scratch, stage->quantum), bus);
    }
}

static void mix_side(struct voice *voice, const struct stage *stage, int side, struct bus *bus)
{
    _Alignas(64) float scratch[QUANTUM_MAX];
    const float *samples =
        voice->stem == STEM_CLIPS ? read_clip(voice, stage, side, scratch) : voice->song.samples;
    samples = apply_fades(voice, stage, samples, scratch);
    if (voice->aim.dullness > 0 || voice->goal.dullness > 0) {
        stage->kernels->dull(&stage->air, &voice->air_state[side], samples,
                             aim_slope(voice, stage, voice->aim.dullness, voice->goal.dullness),
                             scratch, stage->quantum);
        samples = scratch;
    }
    if (stage->panner.kind == LAYOUT_BINAURAL)
        add_to_ears(voice, stage, side, samples, bus);
    else
        add_to_lines(voice, stage, side, voice->aim.lines[side], samples, bus);
}

static void step_aim(struct voice *voice)
{
    struct aim *aim = &voice->aim;
    const struct aim *goal = &voice->goal;
    const int left = voice->aim_quanta_left--;
    aim->dullness = glide_towards(aim->dullness, goal->dullness, left);
    for (int ear = 0; ear < 2; ear++)
        aim->lag_frames[ear] = glide_towards(aim->lag_frames[ear], goal->lag_frames[ear], left);
    for (int side = 0; side < voice->sides; side++) {
        for (uint64_t lines = aim->lines[side]; lines;) {
            const int line = lines_take(&lines);
            float *gain = &aim->gains[side][line];
            *gain = glide_towards(*gain, goal->gains[side][line], left);
            /* A voice that never rests would otherwise feed every line that it has ever passed. */
            if (!(goal->lines[side] & line_bit(line)) && fabsf(*gain) < 1e-6f) {
                *gain = 0;
                aim->lines[side] &= ~line_bit(line);
            }
        }
    }
}

bool voice_mix(struct voice *voice, const struct stage *stage, struct bus *bus)
{
    const int64_t next_frame = stage->frame + stage->quantum;
    glide_step(&voice->gain);
    if (stage->frame < voice->silent_frame + stage->tail_frames) {
        if (voice->stem == STEM_BIRDS)
            sing_until(voice, stage, next_frame);
        for (int side = 0; side < voice->sides; side++)
            mix_side(voice, stage, side, bus);
    }
    if (voice->aim_quanta_left)
        step_aim(voice);
    return next_frame < voice->end_frame + stage->tail_frames;
}
