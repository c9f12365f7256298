/* What the network is shown of each frame. Nothing in it depends on the input's gain or on the key.
 * The weights were learned on exactly this: after any change here, run tools/train. */
#pragma once

#include "analysis/chords.h"
#include "analysis/flux.h"
#include "analysis/front_end.h"

enum {
    SLICES_PER_FRAME = 2,
    HOPS_PER_FRAME = SLICES_PER_FRAME * HOPS_PER_SLICE,
    INPUT_BANDS = 40,
    OCTAVES = HARMONY_BANDS / PITCH_CLASSES,
    NOTE_SPANS = 3,
};

/* Only floats, so that the network can read it as one row. */
struct network_frame {
    float levels[INPUT_BANDS];
    float rises[INPUT_BANDS];   /* since the last frame */
    float accents[INPUT_BANDS]; /* over the last half second */
    float drums[HOPS_PER_FRAME][DRUM_COUNT];
    struct {
        float evidence, sustain, onset, contrast;
    } novelties[SLICES_PER_FRAME];
    float notes[OCTAVES], new_notes[OCTAVES];
    /* Against the notes of a moment, a beat and a bar ago. */
    float note_moves[NOTE_SPANS], bass_moves[NOTE_SPANS], chroma_moves[NOTE_SPANS];
    float chord_change;
};

enum { NETWORK_INPUTS = sizeof(struct network_frame) / sizeof(float) };

/* Zeroed, it is new. */
struct network_input {
    int64_t hops, slices;
    float drum_powers[HOPS_PER_FRAME][DRUM_COUNT], usual_drums[DRUM_COUNT];
    float logs[FLUX_BANDS], usual_levels[INPUT_BANDS];
    float past_notes[NOTE_SPANS][HARMONY_BANDS];
    struct network_frame frame;
};

void network_input_hop(struct network_input *input, const struct split *split);

/* Takes a slice that `flux` has had. `chords` is NULL unless it has had one too. Returns true when
 * the frame is whole. */
bool network_input_slice(struct network_input *input, const float bands[FLUX_BANDS],
                         const struct flux *flux, const struct novelty *novelty,
                         const struct chords *chords);
