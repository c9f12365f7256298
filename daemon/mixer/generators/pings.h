/* Short tones that die away: the single events of a generator, such as a drop, a bubble, a crackle
 * or one pulse of a cricket. */
#pragma once

#include "base/random.h"
#include "mixer/generators/block.h"

enum { PINGS_MAX = 64 };

struct ping {
    float wait_s; /* from the start of the next block; below 0 once it sounds */
    float length_s, attack_s;
    float hz;
    float rise;  /* the share by which the pitch has risen at its end */
    float noise; /* 0 is a pure tone, and 1 a burst of white noise */
    float gain;
    float balance; /* from left, at -1, to right, at 1 */
};

/* Zeroed, there are none. */
struct pings {
    int count;
    struct ping sounding[PINGS_MAX];
};

/* A ping for which there is no room is left out. */
void pings_add(struct pings *pings, const struct ping *ping);

/* Adds them to the block, and forgets those that have ended. */
void pings_play(struct pings *pings, struct random *random, float frame_s, struct block *block);
