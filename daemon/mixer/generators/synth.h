/* What every kind of generator plays on, and the kinds of chance that they share. */
#pragma once

#include "base/numbers.h"
#include "mixer/generators/bands.h"
#include "mixer/generators/pings.h"

struct synth {
    struct random random;
    float step_s, strength;
    struct playback playback;
    struct bands bands;
    struct pings pings;
};

/* A value in -1..1 that moves smoothly from one random point to the next, at uneven times. */
struct wander {
    float from, to, share;
    float pace; /* 0 until it has started */
};

/* Moves it on by a step. It turns about `hz` times a second. */
float synth_wander(struct synth *synth, struct wander *wander, float hz);

float synth_between(struct synth *synth, float low, float high);

/* Evenly spread in ratio, as suits a pitch or a length. */
float synth_ratio_between(struct synth *synth, float low, float high);

/* How many of some events, which come at random at that mean rate, fall in this step. */
int synth_events(struct synth *synth, float per_s);

/* Starts a ping at the generator's pitch and gain, unless the sample rate is too low for it. */
void synth_ping(struct synth *synth, struct ping ping);

/* A ping of that gain, at a random moment of this step and from a random direction. */
struct ping synth_scatter(struct synth *synth, float gain);

/* A bubble in water, whose length follows from its pitch, which rises as it nears the surface. */
void synth_bubble(struct synth *synth, float hz, float gain);

/* Rises for `rise_s` to 1 at time 0, and dies away after. */
float surge(float time_s, float rise_s, float fall_s);
