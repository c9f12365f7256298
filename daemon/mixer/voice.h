/* One sounding clip or song: its source, its fades, and its way to the bus. Each call is about the
 * context's present quantum, and a cue's frame lies in it, or before it if the cue is late. */
#pragma once

#include "mixer/clip_filter.h"
#include "mixer/mix_context.h"
#include "mixer/syrinx.h"

enum {
    /* Interpolation looks two frames ahead, so both ears lag by that much. */
    EAR_LAG_MIN_FRAMES = 2,
    EAR_HISTORY_FRAMES = RATE_MAX_HZ / 1000 * HRTF_LAG_US_MAX / 1000 + LANES,
};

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
    enum stem stem;
    int output_set;
    int sides;
    int64_t start_frame, end_frame;
    int64_t silent_frame; /* a song has nothing more to sing from here, so far */

    struct slew gain;
    float stopped_gain; /* what an earlier, slower stop had left when a quicker one took over */
    struct fade fades[FADE_COUNT];

    float place[3], width;
    int aim_quanta_left;
    float air_state[2];
    struct aim aim, goal;

    union {
        struct {
            const float *channels[2];
            int64_t frames;       /* of the whole clip */
            struct stride stride; /* at stride_frame */
            int64_t stride_frame;
            struct clip_filter filter;
        } clip;
        struct {
            struct syrinx syrinx;
            int64_t sung_frame; /* `samples` holds the quantum up to here */
            float samples[QUANTUM_MAX];
        } song;
    };
    float ear_history[2][EAR_HISTORY_FRAMES];
};

/* Takes a CUE_CLIP or CUE_SONG. False if it is so late that nothing of it is left. */
bool voice_start(struct voice *voice, const struct mix_context *context, const struct cue *cue);

void voice_sing(struct voice *voice, const struct mix_context *context, const struct cue *cue);

/* Takes a CUE_SPEED. A clip that has been stopped ignores it. */
void voice_set_speed(struct voice *voice, const struct mix_context *context, const struct cue *cue);

/* Moves to how `place` is heard under the context's law. */
void voice_aim(struct voice *voice, const struct mix_context *context);

void voice_stop(struct voice *voice, const struct mix_context *context, int64_t frame,
                int fade_frames);

/* Adds the quantum to the bus. False once the voice is over. */
bool voice_mix(struct voice *voice, const struct mix_context *context, struct bus *bus);
