/* The kinds of generator. Each starts zeroed, and at every step sets the synth's bands and starts
 * its pings. Strength is their character here: generator.c makes it their loudness too. */
#pragma once

#include <stdbool.h>

#include "mixer/generators/synth.h"

struct wind {
    struct wander lull, gust, flurry, ground, edge, edge_hz;
    struct wander eddy[SIDES], buffet[SIDES], flutter[SIDES];
};

struct rain {
    struct wander shower, sheet[SIDES], ground;
};

enum { WAVES = 4 };

struct wave {
    float time_s; /* since it broke */
    float size, swell_s, break_s, fall_s, crash_hz, boom, foam;
    float second_after_s, second; /* a further break, and its size */
    float peel_s;                 /* the break reaches the right this much later than the left */
};

struct surf {
    struct wave waves[WAVES];
    int next;
    float wait_s;
    struct wander set, far[SIDES], churn[SIDES][BANDS];
};

enum { CRICKETS = 7 };

struct cricket {
    float wait_s; /* until its next pulse */
    float hz, gain, distance, balance;
    float pulse_s, chirp_s; /* from one to the next */
    int pulses;             /* in its usual chirp */
    int pulse, pulses_left, chirps_left;
};

struct crickets {
    struct cricket singers[CRICKETS];
    struct wander warmth, chorus[SIDES][2];
};

struct stream {
    struct wander flow, bed, gush, splash[SIDES][BANDS];
};

struct fire {
    struct wander blaze, sap, sap_hz, flame[SIDES];
    float flurry; /* of crackles, after a log has split */
};

struct thunder {
    float time_s; /* since the roll began */
    float wait_s; /* from its end to the next, at middling strength */
    float length_s, nearness;
    float peal[SIDES], heard[SIDES];
    struct wander shake[SIDES][BANDS];
};

void wind_step(struct wind *wind, struct synth *synth);
void rain_step(struct rain *rain, struct synth *synth);
void surf_step(struct surf *surf, struct synth *synth);
void crickets_step(struct crickets *crickets, struct synth *synth);
void stream_step(struct stream *stream, struct synth *synth);
void fire_step(struct fire *fire, struct synth *synth);
void thunder_step(struct thunder *thunder, struct synth *synth);
