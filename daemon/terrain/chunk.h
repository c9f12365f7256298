/* A whole chunk: a pure function of the land, the column and the row. */
#pragma once

#include "terrain/delaunay.h"
#include "terrain/plants.h"

struct chunk {
    struct points points;
    float y[POINTS_MAX];
    uint8_t cover[POINTS_MAX]; /* each vertex's biome */
    struct triangles triangles;
    /* One for each plot, row by row. Here a plant's x and z are within the chunk, and its y is on
     * the triangles. */
    int plot_count;
    struct plant plants[PLOTS_MAX * PLOTS_MAX];
};

/* Fails only if qhull does, as when memory is short. */
bool chunk_build(struct chunk *chunk, const struct land *land, int column, int row,
                 struct error *error);

/* The height field at `count` even steps along x, `per_chunk` of them to a chunk, from the start of
 * a column. */
void chunk_sample_line(const struct land *land, int column, double z, int per_chunk, int count,
                       float *heights);
