/* The Delaunay triangles of a chunk's points: the only use of qhull. */
#pragma once

#include "terrain/points.h"

enum { TRIANGLES_MAX = 2 * POINTS_MAX };

struct triangles {
    int count;
    uint16_t corners[TRIANGLES_MAX][3]; /* anticlockwise with x right and z up */
};

/* Allocates while it works, and fails if memory is short. */
bool delaunay_triangulate(const struct points *points, struct triangles *triangles,
                          struct error *error);
