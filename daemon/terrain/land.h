/* Everything that decides what a chunk holds. Plain data, so a thread can keep its own copy.
 * Lengths are in chunks and heights are unscaled, so /terrain/size and /terrain/peak are no part
 * of it. */
#pragma once

#include "schema/settings.h"
#include "terrain/biome.h"
#include "terrain/ground.h"

struct land {
    struct ground ground;
    struct biomes biomes;
    struct random vertices, plants; /* branched for each chunk, border and plot */
    enum TERRAIN_SCATTER scatter;
    int points;
    int plots; /* along a chunk's side; each holds one plant at most */
};

/* Does not allocate, and keeps no pointer into the settings. */
void land_init(struct land *land, const struct settings *settings);

/* Whether the two give the same chunks. If not, a new epoch begins. */
bool land_same(const struct land *a, const struct land *b);

/* The stream of one square of a grid: a chunk, or a plot. */
static inline struct random land_branch(const struct random *parent, int column, int row)
{
    return random_branch(parent, (uint64_t)(uint32_t)column << 32 | (uint32_t)row);
}
