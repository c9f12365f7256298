/* Reads a clip's channels at a speed, once through or round and round its loop. */
#pragma once

#include "base/numbers.h"
#include "messages/clip.h"
#include "mixer/mix_context.h"

struct clip_reader {
    const float *channels[CLIP_CHANNELS_MAX];
    int64_t frames;                           /* of the whole clip */
    int64_t loop_start_frame, loop_end_frame; /* both 0 if it plays once */
    struct stride stride;                     /* at stride_frame */
    int64_t stride_frame;
};

/* Takes a CUE_CLIP that has a clip. A clip that loops and has no loop points loops as a whole. */
void clip_reader_start(struct clip_reader *reader, const struct cue *cue);

/* Moves on to a frame, which is not before the last one that it was moved to. */
void clip_reader_advance(struct clip_reader *reader, int64_t frame);

void clip_reader_set_speed(struct clip_reader *reader, double speed);

static inline bool clip_reader_loops(const struct clip_reader *reader)
{
    return reader->loop_end_frame > 0;
}

/* The frame at which a clip that plays once runs out. */
int64_t clip_reader_end_frame(const struct clip_reader *reader);

/* One channel of the quantum, which the reader has been moved into, and silent from `end_frame`.
 * The samples are in `scratch`, or in the clip itself. */
const float *clip_reader_read(const struct clip_reader *reader, const struct mix_context *context,
                              int channel, int64_t end_frame, float *scratch);

/* Has the processor fetch the quantum from a frame on. It follows a few streams of memory by
 * itself, but not one for each voice. This must be inlined, since GCC drops a call that does
 * nothing but prefetch. */
ALWAYS_INLINE void clip_reader_prefetch(const struct clip_reader *reader, int64_t frame,
                                        int quantum)
{
    const int64_t cache_line_frames = 16;
    const uint64_t step = reader->stride.step;
    const uint64_t position =
        reader->stride.position + step * (uint64_t)(frame - reader->stride_frame);
    const int64_t first = (int64_t)(position / STRIDE_ONE);
    const int64_t span = (int64_t)(step * (uint64_t)quantum / STRIDE_ONE);
    const int64_t end = MIN(first + span + cache_line_frames + 1, reader->frames);
    for (int channel = 0; channel < CLIP_CHANNELS_MAX && reader->channels[channel]; channel++)
        for (int64_t at = first; at < end; at += cache_line_frames)
            __builtin_prefetch(reader->channels[channel] + at);
}
