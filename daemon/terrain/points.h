/* Where a chunk's vertices lie. Those on a border come from that border's own random stream, so
 * both of its chunks have the same. */
#pragma once

#include "terrain/land.h"

enum { POINTS_MAX = 4096, POINT_GRID_MAX = 144 };

struct points {
    int column, row;
    int count;
    /* 0..1. The corners (0, 0), (1, 0), (1, 1) and (0, 1) come first, then the borders. */
    float x[POINTS_MAX], z[POINTS_MAX];
    /* Working space: the point in each cell of a grid. */
    float grid_x[POINT_GRID_MAX * POINT_GRID_MAX], grid_z[POINT_GRID_MAX * POINT_GRID_MAX];
};

void points_scatter(struct points *points, const struct land *land, int column, int row);

/* The usual distance between neighbours, in chunks. */
float points_spacing(const struct land *land);
