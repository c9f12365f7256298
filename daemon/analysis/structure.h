/* The shape of a set. Its stages, each in a file of its own:
 *
 *   bar_levels    the levels over the last bar
 *   intensity     how full that is against the last minutes
 *   build         tension that rises
 *   drop          its release, or the end of a breakdown
 *   section       a change in the arrangement
 *   track_change  another track
 *
 * This file runs them. Unlike the tracker, they keep what they know through a short silence. */
#pragma once

#include "analysis/build.h"
#include "analysis/drop.h"
#include "analysis/intensity.h"
#include "analysis/section.h"
#include "analysis/track_change.h"
#include "messages/archive.h"

/* Zeroed, it is new. */
struct structure {
    bool any_sound_counts; /* towards the intensity, and not only music */
    struct bar_levels levels;
    struct intensity intensity;
    struct build build;
    struct drop drop;
    struct section section;
    struct track_change track;
    float intensity_goal;
    int silent_hops, hops_since_drop;
};

struct structure_slice {
    const float *powers; /* in quarter octaves */
    const float *bands;  /* of the attack spectrum */
    const float *notes;  /* NULL if there are no new ones */
    float beat_s;        /* 0 while there are no beats */
    bool musical;
};

/* These two add to the hits in `heard`, each hop and each slice while the analyser is awake. */
void structure_hear_hop(struct structure *structure, const struct hits *hits, float beat_s,
                        struct heard *heard);
void structure_hear_slice(struct structure *structure, const struct structure_slice *slice,
                          struct heard *heard);

/* Acts as if a drop, a section or a track had been heard in this hop. */
void structure_call(struct structure *structure, enum hit hit, struct heard *heard);

/* Last in every hop, awake or not: moves `intensity` and `build`. */
void structure_end_hop(struct structure *structure, struct heard *heard);

/* Only what intensity is measured against is kept. It is loaded only where little has been heard,
 * as after a restart: the music of this evening is a better measure than that of a saved one. */
void structure_save(const struct structure *structure, struct archive *archive);
void structure_load(struct structure *structure, const struct archive *archive);
