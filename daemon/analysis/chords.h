/* Stage 1 of the tracker, for pitch: chords change on beats, even where nothing is struck. */
#pragma once

#include "analysis/dsp.h"

enum { HARMONY_BANDS = 60, SLICES_PER_HARMONY = 4, PITCH_CLASSES = 12, CHORDS_PAST = 7 };

/* Zeroed, it is new. */
struct chords {
    int64_t count;
    float level, mean, variance;
    float chromas[CHORDS_PAST][PITCH_CLASSES]; /* a ring, as long as the window */
    float notes[HARMONY_BANDS];                /* the latest */
    float change; /* in deviations: how much the chord changed a quarter of a second ago */
};

/* Takes a long-windowed spectrum in semitones, once in SLICES_PER_HARMONY. */
void chords_step(struct chords *chords, const float harmony[HARMONY_BANDS]);

/* The notes of a spectrum of that mean level: how far each semitone stands above its neighbours. */
void chords_find_notes(const float harmony[HARMONY_BANDS], float level, float notes[HARMONY_BANDS]);
