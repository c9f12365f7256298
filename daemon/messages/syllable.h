/* One unbroken sound of a bird: all that the mixer needs in order to sing it. A `share` runs from
 * 0 at the syllable's start to 1 at its end. Every number is finite. */
#pragma once

#include <stdint.h>

enum {
    SYLLABLE_RAMPS = 3,
    GRAIN_FRAMES_MIN = 16,
    GRAIN_FRAMES_MAX = 384,
    /* A grain that would have to play faster than this is sung octaves lower. */
    GRAIN_SPEED_MAX = 4,
};

/* One leg of the pitch contour. It begins where the one before it ended. */
struct ramp {
    float until;   /* a share */
    float octaves; /* how far the pitch moves */
    float bend;    /* 0 is straight; at 1 it starts fast and settles, at -1 it gathers speed */
};

/* The inner modulator. It moves pitch and loudness: a vibrato when slow, a buzz when fast. */
struct flutter {
    float rate_hz;
    float quickening; /* the rate at the end is 1 + this times that at the start */
    float octaves[2]; /* depth at the start and at the end */
    float skew;       /* -1..1: from a rising saw, through a sine, to a falling saw */
    float tremolo;    /* 0..1: how much of the loudness goes in each trough */
};

/* The outer modulator: a sine that moves the pitch, and the flutter's rate. */
struct sway {
    float rate_hz;
    float octaves;
    float pull; /* 0..1: the share by which the flutter's rate swings */
};

/* Noise on the loudness, which puts a band of noise around each partial: a breath or a screech. */
struct rasp {
    float rate_hz; /* about the width of the bands */
    float depth;   /* 0..1 */
};

/* Smooth noise on the pitch. Without it, two pure notes can match wave for wave. */
struct waver {
    float rate_hz;
    float octaves; /* at most, either way */
};

/* A few milliseconds of a recording, to be looped. */
struct grain {
    const float *samples; /* twice `frames` of them; NULL selects the oscillator */
    int16_t frames;
    int16_t cycles; /* of its strongest partial in one loop, which is tuned to the pitch */
};

struct syllable {
    int32_t frames;
    float pitch_hz; /* at the start */
    struct ramp ramps[SYLLABLE_RAMPS];
    float gain;            /* the peak stays below this */
    float attack, release; /* shares, above 0 */
    struct flutter flutter;
    struct sway sway;
    struct rasp rasp;
    struct waver waver;
    float roughness;  /* 0..1: noise on pitch and loudness */
    float brightness; /* 0..0.9: each of the oscillator's harmonics against the one below */
    float twang;      /* added to the second harmonic, against the first */
    /* A bird has two sound sources. The second is a sine, at a ratio to the pitch. */
    float second_ratio, second_gain;
    uint32_t noise_seed;
    struct grain grain;
};
