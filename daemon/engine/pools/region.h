/* The part of the listener's surroundings in which a pool's clips are placed. */
#pragma once

#include "engine/voices.h"

struct region {
    enum POOL_ANCHOR anchor;
    float bearing_degrees, arc_degrees;
    struct range distances_m, heights_m;
    float width; /* of a clip in it that is not part of a bed */
};

/* As the settings have it now. */
struct region region_of_pool(const struct settings *settings, int member);

/* The three shares run from 0 to 1 across the region: round, outwards and up. */
struct source region_place(const struct region *region, const struct hop *hop, float round_share,
                           float out_share, float up_share);
