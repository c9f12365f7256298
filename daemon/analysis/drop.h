/* Hears a drop: the bass is back after a breakdown, or a build is released. It listens hop by hop,
 * so that the drop is told on its own kick. */
#pragma once

#include "analysis/bar_levels.h"
#include "analysis/hits.h"

enum { DROP_BLOCKS = 16 }; /* of a quarter second: the shortest breakdown */

/* The highest of one amplitude over the last seconds, and while the beat was last going. */
struct recent_peaks {
    float blocks[DROP_BLOCKS]; /* newest first */
    float filling, recent, usual;
};

/* Zeroed, it is new. */
struct drop {
    struct recent_peaks kick, bass;
    int block_hops;
    int gap_hops;           /* since the bass was last strong */
    float longest_gap_hops; /* of the last bars */
};

/* Each hop, after hits_step: the strength of a drop, or 0. `beat_s` is 0 while there are no beats.
 */
float drop_step(struct drop *drop, const struct hits *hits, float beat_s, float build);

/* Each look: the same for a build that runs into its drop with no gap, which takes up to a beat to
 * hear. */
float drop_without_gap(const struct bar_levels *levels, float build);
