#include "mixer/clip_reader.h"

#include <assert.h>

#include "base/numbers.h"

enum { SPEED_MAX = 256, SEAM_SPAN_FRAMES = 2 * SPEED_MAX };

void clip_reader_set_speed(struct clip_reader *reader, double speed)
{
    reader->stride.step = (uint64_t)llround(CLAMP(speed, 1.0 / SPEED_MAX, SPEED_MAX) * STRIDE_ONE);
}

void clip_reader_start(struct clip_reader *reader, const struct cue *cue)
{
    const struct clip *clip = cue->clip.clip;
    const int64_t first = CLAMP(cue->clip.first_frame, 0, clip->frames);
    *reader = (struct clip_reader){.frames = clip->frames,
                                   .stride = {.position = (uint64_t)first * STRIDE_ONE},
                                   .stride_frame = cue->frame};
    memcpy(reader->channels, clip->channels, sizeof reader->channels);
    clip_reader_set_speed(reader, cue->clip.speed);
    if (!cue->clip.loops)
        return;
    assert(clip->loop_start_frame >= 0 && clip->loop_end_frame <= clip->frames);
    const bool has_points = clip->loop_start_frame < clip->loop_end_frame;
    reader->loop_start_frame = has_points ? clip->loop_start_frame : 0;
    reader->loop_end_frame = has_points ? clip->loop_end_frame : clip->frames;
}

void clip_reader_advance(struct clip_reader *reader, int64_t frame)
{
    assert(frame >= reader->stride_frame);
    struct stride *stride = &reader->stride;
    stride->position += stride->step * (uint64_t)(frame - reader->stride_frame);
    reader->stride_frame = frame;
    if (!clip_reader_loops(reader))
        return;
    /* It goes back only once the interpolator no longer looks behind the seam. */
    const uint64_t first = (uint64_t)(reader->loop_start_frame + CLIP_GUARD_FRAMES) * STRIDE_ONE;
    const uint64_t length =
        (uint64_t)(reader->loop_end_frame - reader->loop_start_frame) * STRIDE_ONE;
    if (stride->position >= first + length)
        stride->position = first + (stride->position - first) % length;
}

int64_t clip_reader_end_frame(const struct clip_reader *reader)
{
    const uint64_t length = (uint64_t)reader->frames * STRIDE_ONE, step = reader->stride.step;
    assert(reader->stride.position <= length);
    return reader->stride_frame + (int64_t)((length - reader->stride.position + step - 1) / step);
}

static bool reaches_seam(const struct clip_reader *reader, int count)
{
    const uint64_t end = reader->stride.position + reader->stride.step * (uint64_t)count;
    return clip_reader_loops(reader) &&
           (int64_t)(end / STRIDE_ONE) + CLIP_GUARD_FRAMES >= reader->loop_end_frame;
}

/* Interpolates in copies of the signal in which the loop's start follows its end. */
static void read_across_seam(const struct clip_reader *reader, const struct mix_context *context,
                             const float *signal, float *out, int count)
{
    const int64_t start = reader->loop_start_frame, end = reader->loop_end_frame;
    const uint64_t step = reader->stride.step;
    const int piece_max = (int)MIN(SEAM_SPAN_FRAMES * STRIDE_ONE / step, QUANTUM_MAX);
    for (int done = 0; done < count; done += piece_max) {
        const int piece = MIN(count - done, piece_max);
        const uint64_t position = reader->stride.position + step * (uint64_t)done;
        int64_t frame = (int64_t)(position / STRIDE_ONE) - CLIP_GUARD_FRAMES;
        if (frame >= end)
            frame = start + (frame - start) % (end - start);
        float joined[SEAM_SPAN_FRAMES + 2 * CLIP_GUARD_FRAMES];
        for (int i = 0; i < COUNT_OF(joined); i++) {
            joined[i] = signal[frame];
            frame = frame + 1 < end ? frame + 1 : start;
        }
        const struct stride within = {position % STRIDE_ONE, step};
        memmove(out + done,
                interpolator_read(&context->interpolator, joined + CLIP_GUARD_FRAMES, within,
                                  out + done, piece),
                piece * sizeof *out);
    }
}

const float *clip_reader_read(const struct clip_reader *reader, const struct mix_context *context,
                              int channel, int64_t end_frame, float *scratch)
{
    const int from = (int)(reader->stride_frame - context->frame);
    assert(from >= 0 && from < context->quantum);
    const int count = (int)CLAMP(end_frame - reader->stride_frame, 0, context->quantum - from);
    const float *signal = reader->channels[channel];
    if (count < context->quantum)
        memset(scratch, 0, context->quantum * sizeof *scratch);
    if (!count)
        return scratch;
    if (reaches_seam(reader, count)) {
        read_across_seam(reader, context, signal, scratch + from, count);
        return scratch;
    }
    const float *samples =
        interpolator_read(&context->interpolator, signal, reader->stride, scratch + from, count);
    if (count == context->quantum)
        return samples;
    memmove(scratch + from, samples, count * sizeof *scratch);
    return scratch;
}
