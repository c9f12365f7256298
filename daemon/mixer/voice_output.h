/* A voice's way to the bus: its gain, the air, its place, and its sends to the effects. */
#pragma once

#include "mixer/mix_context.h"

enum {
    /* Interpolation looks two frames ahead, so both ears lag by that much. */
    EAR_LAG_MIN_FRAMES = 2,
    EAR_HISTORY_FRAMES = RATE_MAX_HZ / 1000 * HRTF_LAG_US_MAX / 1000 + LANES,
};

/* Where the voices of a set of outputs go. */
struct voice_buses {
    struct bus *direct;
    struct bus *sends; /* see sends.h */
};

struct voice_output {
    enum stem stem;
    struct slew gain, send;
    float place[3];
    struct spread spread;
    int aim_quanta_left;
    float air_state[SIDES_MAX];
    struct aim aim, goal;
    float ear_history[SIDES_MAX][EAR_HISTORY_FRAMES];
};

/* Takes the gain, the send and the place from a cue that starts a voice. */
void voice_output_start(struct voice_output *output, const struct mix_context *context,
                        const struct cue *cue, enum stem stem, const struct spread *spread);

/* Moves to how `place` is heard under the context's law. */
void voice_output_aim(struct voice_output *output, const struct mix_context *context);

/* Each quantum begins and ends, whether or not its sides are added in between. `samples` may be
 * `scratch`. */
void voice_output_begin(struct voice_output *output);
void voice_output_add(struct voice_output *output, const struct mix_context *context, int side,
                      const float *samples, float *scratch, const struct voice_buses *buses);
void voice_output_end(struct voice_output *output);
