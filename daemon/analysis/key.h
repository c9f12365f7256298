/* A musical key. */
#pragma once

#include <stdbool.h>

enum { SEMITONES_PER_OCTAVE = 12, FIFTH_SEMITONES = 7, MINOR_THIRD_SEMITONES = 3 };

/* Zeroed, none has been heard. */
struct key {
    bool known; /* it has been sure enough to be followed, and stays so through silence */
    int tonic;  /* 0 is C */
    bool minor;
    float tuning_semitones; /* from A = 440 Hz; it moves seldom, in steps */
    float confidence;       /* 0..1 */
};

/* The tonic of the major key that has the same notes. */
static inline int key_major_tonic(const struct key *key)
{
    return key->minor ? (key->tonic + MINOR_THIRD_SEMITONES) % SEMITONES_PER_OCTAVE : key->tonic;
}

static inline bool key_sounds_alike(const struct key *a, const struct key *b)
{
    return a->known == b->known && a->tonic == b->tonic && a->minor == b->minor &&
           a->tuning_semitones == b->tuning_semitones;
}
