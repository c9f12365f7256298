#include "terrain/chunk.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "terrain/facet.h"

static void raise_vertices(struct chunk *chunk, const struct land *land)
{
    const struct points *points = &chunk->points;
    struct places places;
    for (int first = 0; first < points->count; first += PLACES_MAX) {
        places.count = MIN(points->count - first, PLACES_MAX);
        for (int i = 0; i < places.count; i++) {
            places.x[i] = points->column + (double)points->x[first + i];
            places.z[i] = points->row + (double)points->z[first + i];
        }
        ground_heights(&land->ground, &places, chunk->y + first);
        biomes_find(&land->biomes, &places, chunk->y + first, chunk->cover + first);
    }
}

static void grow_plants(struct chunk *chunk, const struct land *land)
{
    const int column = chunk->points.column, row = chunk->points.row, side = land->plots;
    struct plot plots[PLACES_MAX];
    chunk->plot_count = side * side;
    for (int first = 0; first < chunk->plot_count; first += PLACES_MAX) {
        const int count = MIN(chunk->plot_count - first, PLACES_MAX);
        for (int i = 0; i < count; i++)
            plots[i] =
                (struct plot){column * side + (first + i) % side, row * side + (first + i) / side};
        plants_grow(land, plots, count, chunk->plants + first);
    }
    for (int i = 0; i < chunk->plot_count; i++) {
        chunk->plants[i].x -= column;
        chunk->plants[i].z -= row;
    }
}

struct plot_span {
    int first, last;
};

static struct plot_span plots_under(const double corners[3], int side)
{
    const double low = MIN(MIN(corners[0], corners[1]), corners[2]);
    const double high = MAX(MAX(corners[0], corners[1]), corners[2]);
    return (struct plot_span){(int)(low * side), MIN((int)(high * side), side - 1)};
}

/* A triangle cuts across the height field, so a plant left on the field would float or sink. */
static void seat_plants(struct chunk *chunk, const uint16_t corners[3], int side)
{
    struct facet facet;
    for (int corner = 0; corner < 3; corner++) {
        facet.x[corner] = chunk->points.x[corners[corner]];
        facet.y[corner] = chunk->y[corners[corner]];
        facet.z[corner] = chunk->points.z[corners[corner]];
    }
    const struct plot_span columns = plots_under(facet.x, side), rows = plots_under(facet.z, side);
    for (int row = rows.first; row <= rows.last; row++) {
        for (int column = columns.first; column <= columns.last; column++) {
            struct plant *plant = &chunk->plants[row * side + column];
            float y;
            if (plant->present && facet_height(&facet, plant->x, plant->z, &y))
                plant->y = y;
        }
    }
}

struct chunk *chunk_new(const struct land *land, int column, int row, struct problem *problem)
{
    struct chunk *chunk = malloc(sizeof *chunk);
    if (!chunk) {
        problem_set(problem, "out of memory for a chunk");
        return NULL;
    }
    points_scatter(&chunk->points, land, column, row);
    if (!delaunay_triangulate(&chunk->points, &chunk->triangles, problem)) {
        free(chunk);
        return NULL;
    }
    raise_vertices(chunk, land);
    grow_plants(chunk, land);
    for (int i = 0; i < chunk->triangles.count; i++)
        seat_plants(chunk, chunk->triangles.corners[i], land->plots);
    return chunk;
}

void chunk_sample_line(const struct land *land, int column, double z, int per_chunk, int count,
                       float *heights)
{
    struct places places;
    for (int first = 0; first < count; first += PLACES_MAX) {
        places.count = MIN(count - first, PLACES_MAX);
        for (int i = 0; i < places.count; i++) {
            places.x[i] = column + (double)(first + i) / per_chunk;
            places.z[i] = z;
        }
        ground_heights(&land->ground, &places, heights + first);
    }
}
