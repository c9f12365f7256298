/* What listening makes of the input, and what it is asked to do. */
#pragma once

#include "listen/grid.h"

enum { BAND_COUNT = 7 };

enum hit { HIT_ONSET, HIT_KICK, HIT_SNARE, HIT_HAT, HIT_DROP, HIT_COUNT };

struct heard {
    bool active;
    float level, energy, brightness, bands[BAND_COUNT]; /* 0..1 */
    float level_db;                                     /* dBFS, with no automatic gain */
    float hits[HIT_COUNT]; /* the strength of one heard in this hop, else 0 */

    /* The tracker's view, which is the clock's business: other parts go by moment.pulse. */
    struct grid grid;
    float confidence; /* 0..1 */
};

enum listen_channel { LISTEN_BOTH, LISTEN_LEFT, LISTEN_RIGHT };

struct listen_options {
    enum listen_channel channel;
    bool auto_gain;
    float gate_db, attack_s, release_s, energy_s, coast_s;
    float bpm_min, bpm_max;
    int meter; /* 0 to find it */
};
