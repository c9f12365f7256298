/* Where a chunk's vertices lie. Those on a border come from that border's own random stream, so
 * both of its chunks have the same. */
#pragma once

#include "terrain/land.h"

enum { POINTS_MAX = 4096 };

struct points {
    int column, row;
    int count;
    /* 0..1. The corners (0, 0), (1, 0), (1, 1) and (0, 1) come first, then the borders. */
    float x[POINTS_MAX], z[POINTS_MAX];
};

void points_scatter(struct points *points, const struct land *land, int column, int row);

/* The usual distance between neighbours, in chunks. */
float points_spacing(const struct land *land);

/* The radius, in chunks, that a circle with no point in it very seldom exceeds. */
float points_widest_hole(const struct land *land);
