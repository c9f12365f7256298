/* What listening makes of the input, and what it is asked to do. */
#pragma once

#include "analysis/grid.h"
#include "analysis/key.h"
#include "schema/choices.h"

enum { BAND_COUNT = 7, SPECTRUM_BANDS = 32 };

enum hit { HIT_ONSET, HIT_KICK, HIT_SNARE, HIT_HAT, HIT_DROP, HIT_SECTION, HIT_TRACK, HIT_COUNT };

struct heard {
    bool active;
    float level, energy, brightness, bands[BAND_COUNT]; /* 0..1 */
    float level_db;                                     /* dBFS, with no automatic gain */
    float hits[HIT_COUNT];   /* the strength of one heard in this hop, else 0 */
    float pulses[HIT_COUNT]; /* the strength of the last one, decaying */
    float spectrum[SPECTRUM_BANDS];

    float intensity, build; /* 0..1 */
    float music;            /* 0..1: how likely it is music, and not talk, applause or noise */
    bool no_music;          /* it has been one of those for some seconds */

    float chroma[SEMITONES_PER_OCTAVE]; /* 0..1, from C */
    struct key key;

    /* The tracker's view, which is the clock's business: other parts follow the clock. */
    struct grid grid;
    float confidence; /* 0..1 */
};

/* What the height's pulse and the spheres can follow, in the order of their choices. */
enum signal {
    SIGNAL_LEVEL,
    SIGNAL_FIRST_BAND,
    SIGNAL_KICK = SIGNAL_FIRST_BAND + BAND_COUNT,
    SIGNAL_SNARE,
    SIGNAL_HAT,
    SIGNAL_INTENSITY,
    SIGNAL_BUILD,
};

static inline float heard_signal(const struct heard *heard, enum signal signal)
{
    switch (signal) {
    case SIGNAL_LEVEL:
        return heard->level;
    case SIGNAL_KICK:
        return heard->pulses[HIT_KICK];
    case SIGNAL_SNARE:
        return heard->pulses[HIT_SNARE];
    case SIGNAL_HAT:
        return heard->pulses[HIT_HAT];
    case SIGNAL_INTENSITY:
        return heard->intensity;
    case SIGNAL_BUILD:
        return heard->build;
    default:
        return heard->bands[signal - SIGNAL_FIRST_BAND];
    }
}

struct listen_options {
    enum AUDIO_CHANNEL channel;
    bool in_room; /* the input is what a room adds, so any sound counts as music does */
    bool sparse;  /* and that is single knocks, such as steps or claps */
    bool auto_gain;
    float gate_db, attack_s, release_s, energy_s, coast_s;
    float bpm_min, bpm_max;
    enum CLOCK_TRACKER tracker;
    enum CLOCK_AUBIO_ONSET aubio_onset;
    int meter; /* 0 to find it */
};
