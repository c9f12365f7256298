#include "terrain/chunk.h"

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

/* The lines of plots that a triangle's corners span along one axis, as a bit for each. */
static inline uint64_t plots_spanned(const float *along, const uint16_t corners[3], int side)
{
    uint64_t bits = 0;
    for (int corner = 0; corner < 3; corner++)
        bits |= (uint64_t)1 << MIN((int)((double)along[corners[corner]] * side), side - 1);
    return (UINT64_MAX >> __builtin_clzll(bits)) & (UINT64_MAX << __builtin_ctzll(bits));
}

static bool seat_plant(struct plant *plant, const struct chunk *chunk, const uint16_t corners[3])
{
    struct facet facet;
    float y;
    for (int corner = 0; corner < 3; corner++) {
        facet.x[corner] = chunk->points.x[corners[corner]];
        facet.y[corner] = chunk->y[corners[corner]];
        facet.z[corner] = chunk->points.z[corners[corner]];
    }
    const bool over = facet_height(&facet, plant->x, plant->z, &y);
    plant->y = over ? y : plant->y;
    return over;
}

/* A triangle cuts across the height field, so a plant left on the field would float or sink. */
static void seat_plants(struct chunk *chunk, int side)
{
    uint64_t waiting[PLOTS_MAX] = {0}; /* for each row of plots, a bit for each column */
    for (int i = 0; i < chunk->plot_count; i++)
        waiting[i / side] |= (uint64_t)chunk->plants[i].present << i % side;
    for (int i = 0; side > 0 && i < chunk->triangles.count; i++) {
        const uint16_t *corners = chunk->triangles.corners[i];
        const uint64_t columns = plots_spanned(chunk->points.x, corners, side);
        for (uint64_t rows = plots_spanned(chunk->points.z, corners, side); rows;
             rows &= rows - 1) {
            const int row = __builtin_ctzll(rows);
            for (uint64_t left = waiting[row] & columns; left; left &= left - 1) {
                const int column = __builtin_ctzll(left);
                const bool seated = seat_plant(&chunk->plants[row * side + column], chunk, corners);
                waiting[row] ^= (uint64_t)seated << column;
            }
        }
    }
}

bool chunk_build(struct chunk *chunk, const struct land *land, int column, int row,
                 struct error *error)
{
    points_scatter(&chunk->points, land, column, row);
    if (!delaunay_triangulate(&chunk->points, &chunk->triangles, error))
        return false;
    raise_vertices(chunk, land);
    grow_plants(chunk, land);
    seat_plants(chunk, land->plots);
    return true;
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
