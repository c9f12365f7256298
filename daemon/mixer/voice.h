/* One sounding clip, generator or song: its source, its fades, and its way to the bus. Each call is
 * about the context's present quantum, and a cue's frame lies in it, or before it if the cue is
 * late. */
#pragma once

#include "mixer/clip_filter.h"
#include "mixer/clip_reader.h"
#include "mixer/generators/generator.h"
#include "mixer/syrinx.h"
#include "mixer/voice_output.h"

/* A quarter of a sine, from silence at one frame to the full level at another, earlier or later.
 * Equal frames mean no fade. */
struct fade {
    int64_t silent_frame, full_frame;
    bool gentle; /* squared: without the corner at silence, but not of equal power */
};

enum { FADE_IN, FADE_JOIN, FADE_OUT, FADE_STOP, FADE_COUNT };

struct voice {
    int voice_index;
    uint32_t serial;
    struct generator *generator; /* lent by the pool; NULL for other sounds */
    int output_set;
    int64_t start_frame, end_frame;
    int64_t silent_frame; /* a song has nothing more to sing from here, so far */

    float stopped_gain; /* what an earlier, slower stop had left when a quicker one took over */
    struct fade fades[FADE_COUNT];

    union {
        struct {
            struct clip_reader reader; /* unless there is a generator */
            float strength, pitch;     /* if there is */
            struct clip_filter filter;
        } clip;
        struct {
            struct syrinx syrinx;
            int64_t sung_frame; /* `samples` holds the quantum up to here */
            float samples[QUANTUM_MAX];
        } song;
    };
    struct voice_output output; /* last, as it is large and sets itself up */
};

/* Takes a CUE_CLIP or CUE_SONG, with room for its generator if it has one. False if it is so late
 * that nothing of it is left. */
bool voice_start(struct voice *voice, const struct mix_context *context, const struct cue *cue,
                 struct generator *generator);

void voice_sing(struct voice *voice, const struct mix_context *context, const struct cue *cue);

/* Takes a CUE_SPEED. A clip that has been stopped ignores it. */
void voice_set_speed(struct voice *voice, const struct mix_context *context, const struct cue *cue);

void voice_stop(struct voice *voice, const struct mix_context *context, int64_t frame,
                int fade_frames);

/* It must be inlined, since GCC drops a call that does nothing but prefetch. */
ALWAYS_INLINE void prefetch_between(const void *start, const void *end)
{
    const int cache_line_bytes = 64, bytes = (int)((const char *)end - (const char *)start);
    for (int byte = 0; byte < bytes; byte += cache_line_bytes)
        __builtin_prefetch((const char *)start + byte);
    __builtin_prefetch((const char *)end - 1);
}

/* Has the processor fetch what mixing a mono clip will read. Voices lie too far apart for it to
 * guess that. */
ALWAYS_INLINE void voice_prefetch(const struct voice *voice)
{
    prefetch_between(voice, voice->clip.filter.sides + 1);
    prefetch_between(&voice->output, voice->output.aim.sides[0].gains + 2);
}

/* The same for the clip's samples, once the voice itself has been fetched. */
ALWAYS_INLINE void voice_prefetch_samples(const struct voice *voice,
                                          const struct mix_context *context)
{
    if (voice->output.stem == STEM_CLIPS && !voice->generator)
        clip_reader_prefetch(&voice->clip.reader, context->frame, context->quantum);
}

/* Adds the quantum to the buses. False once the voice is over. */
bool voice_mix(struct voice *voice, const struct mix_context *context,
               const struct voice_buses *buses);
