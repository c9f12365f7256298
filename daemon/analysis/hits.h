/* Hears onsets and drums as they happen. */
#pragma once

#include "analysis/front_end.h"
#include "analysis/kick.h"

enum { RISE_PAST = 16 };

/* Watches one amplitude for sudden rises. */
struct riser {
    float past[RISE_PAST]; /* newest first */
    float rise;            /* over the highest of a moment ago */
    float peak_rise;       /* of the last seconds */
    int rest_hops;         /* until it may fire again */
};

enum { HELD_BLOCKS = 5 };

/* How high the kick's band has stayed over the last seconds, as a bass makes it. */
struct bass_line {
    float blocks[HELD_BLOCKS]; /* the peak of each, newest first */
    int block_hops;
    float held;
};

/* Zeroed, it is new. */
struct hits {
    bool wary; /* set by the caller while the input may be only noise */
    struct kick kick;
    float peak_kick_attack; /* of the last seconds */
    struct riser drums[DRUM_COUNT];
    struct bass_line bass_line;
    float peak_level; /* of the last second or so */

    float onset_mean, onset_peak;
    int onset_rest_slices;
};

/* Each hop: sets the strengths of the drums. `least` is the gate's amplitude. */
void hits_step(struct hits *hits, const struct split *split, float power, float least,
               struct heard *heard);

/* Whether an amplitude in the kick's band is a large part of the whole signal. */
bool hits_kick_is_prominent(const struct hits *hits, float amplitude);

/* Each slice: the strength of an onset, or 0, from the rise of the log spectrum. */
float hits_onset(struct hits *hits, float rise);
