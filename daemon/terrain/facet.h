/* One triangle of the mesh, found without building the rest: no qhull, and no allocation. */
#pragma once

#include "terrain/points.h"

struct facet {
    double x[3], z[3]; /* within the chunk; anticlockwise */
    float y[3];
};

/* The mesh's triangle over x and z, which lie within the points' chunk. */
struct facet facet_find(const struct land *land, const struct points *points, double x, double z);

/* Whether the triangle lies over x and z. Either way, `y` is the height of its plane there. */
bool facet_height(const struct facet *facet, double x, double z, float *y);
