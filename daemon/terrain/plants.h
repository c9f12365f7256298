/* What grows where. The world is a grid of square plots, each with one plant or none, so any plant
 * can be worked out without its chunk. */
#pragma once

#include "terrain/land.h"

enum { PLOTS_MAX = 64 };

/* Counted from the origin: chunk 0 holds plots 0 to land->plots - 1. */
struct plot {
    int column, row;
};

struct plant {
    bool present;
    uint8_t kind, biome;
    float y; /* unscaled, on the height field */
    float height_m;
    double x, z; /* in chunks from the origin */
};

/* One plant, present or not, for each of up to PLACES_MAX plots. The land must have plots. */
void plants_grow(const struct land *land, const struct plot *plots, int count,
                 struct plant *plants);

/* The tree nearest to x and z, all in chunks; false if there is none within reach. To bound the
 * work, it looks no further than 16 plots. */
bool plants_nearest_tree(const struct land *land, double x, double z, double reach,
                         struct plant *tree);
