/* The weights that tell music from the activities of the network's members, which tools/train
 * makes. Each member has a layer of one unit, and their sum is the log odds of music. */
#pragma once

#include "analysis/network_weights.h"

enum { MEMBERS = COUNT_OF(TRAINED) };

struct music_weights {
    _Alignas(GROUP_UNITS) int8_t groups[MEMBERS * ACTIVITIES + SPARE_WEIGHTS];
    float scales[MEMBERS], biases[MEMBERS];
};

#include "analysis/music_weights.inc"
