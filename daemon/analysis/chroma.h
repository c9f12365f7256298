/* How strongly each pitch sounds, whatever its octave. It is kept finer than in semitones, so that
 * the tuning of a recording can be found first and the notes named afterwards. */
#pragma once

#include "analysis/key.h"
#include "analysis/spectrum.h"

enum { CHROMA_STEPS_PER_SEMITONE = 5 };
enum { CHROMA_STEPS = SEMITONES_PER_OCTAVE * CHROMA_STEPS_PER_SEMITONE };

struct chroma {
    float steps[CHROMA_STEPS]; /* from C at A = 440 Hz */
};

/* From the peaks of the last window taken. The steps add up to 1, or to less if little is tonal. */
struct chroma chroma_of_spectrum(const struct spectrum *spectrum);

void chroma_blend(struct chroma *chroma, const struct chroma *other, float share);

/* How far the notes lie from those of A = 440 Hz. Of the answers that are a semitone apart, it
 * gives the one that is nearest to `near_semitones`. */
float chroma_tuning_semitones(const struct chroma *chroma, float near_semitones);

/* The twelve notes from C at that tuning. What lies between two notes counts for little. */
void chroma_notes(const struct chroma *chroma, float tuning_semitones,
                  float notes[SEMITONES_PER_OCTAVE]);
