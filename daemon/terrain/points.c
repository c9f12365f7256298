#include "terrain/points.h"

#include "base/numbers.h"

/* In spacings. The margin keeps slivers off the borders. */
static const struct {
    float border_jitter, margin;
} manners[] = {
    [SCATTER_RANDOM] = {0.35f, 0.25f},
    [SCATTER_POISSON] = {0.15f, 0.45f},
};
#define POISSON_GAP 0.68f

enum {
    /* The grid's cells are so small that each holds one point at most, and a point that is too near
     * is within this many of them. */
    REACH_CELLS = 2,
    /* About three darts are needed for each point. */
    DARTS_PER_POINT_MAX = 30,
};

float points_spacing(const struct land *land)
{
    return 1 / sqrtf((float)land->points);
}

static void add(struct points *points, float x, float z)
{
    points->x[points->count] = x;
    points->z[points->count++] = z;
}

/* A chunk owns the borders at its x = 0 and z = 0; `side` 1 takes the neighbour's. */
static void add_border(struct points *points, const struct land *land, bool along_x, int side)
{
    const struct random owner = land_branch(&land->vertices, points->column + (along_x ? 0 : side),
                                            points->row + (along_x ? side : 0));
    struct random random = random_branch(&owner, along_x);
    const int segments = (int)(0.9f / points_spacing(land));
    const float jitter = manners[land->scatter].border_jitter;
    for (int i = 1; i < segments; i++) {
        const float along = ((float)i + random_between(&random, -jitter, jitter)) / (float)segments;
        add(points, along_x ? along : (float)side, along_x ? (float)side : along);
    }
}

struct dart {
    float x, z;
};

static struct dart throw_dart(struct random *random, float margin)
{
    const uint64_t bits = random_bits(random);
    const float span = (1 - 2 * margin) * 0x1p-24f;
    return (struct dart){margin + span * (float)(int32_t)(bits >> 40),
                         margin + span * (float)(int32_t)(bits & 0xffffff)};
}

struct grid {
    float *x, *z;
    float cells_per_chunk;
    int stride;
};

static int grid_cell(const struct grid *grid, struct dart dart)
{
    return ((int)(dart.z * grid->cells_per_chunk) + REACH_CELLS) * grid->stride +
           (int)(dart.x * grid->cells_per_chunk) + REACH_CELLS;
}

static void grid_put(const struct grid *grid, struct dart dart)
{
    const int cell = grid_cell(grid, dart);
    grid->x[cell] = dart.x;
    grid->z[cell] = dart.z;
}

static bool grid_is_clear(const struct grid *grid, struct dart dart, float gap)
{
    const int centre = grid_cell(grid, dart);
    int too_near = 0;
    for (int line = -REACH_CELLS; line <= REACH_CELLS; line++) {
        const int first = centre + line * grid->stride - REACH_CELLS;
        for (int i = 0; i <= 2 * REACH_CELLS; i++) {
            const float x = grid->x[first + i] - dart.x, z = grid->z[first + i] - dart.z;
            too_near |= x * x + z * z < gap * gap;
        }
    }
    return !too_near;
}

static void add_poisson(struct points *points, const struct land *land, struct random *random,
                        float margin)
{
    const float gap = POISSON_GAP * points_spacing(land), far_away = 9;
    struct grid grid = {points->grid_x, points->grid_z, (float)M_SQRT2 / gap};
    grid.stride = (int)grid.cells_per_chunk + 1 + 2 * REACH_CELLS;
    for (int cell = 0; cell < grid.stride * grid.stride; cell++)
        grid.x[cell] = grid.z[cell] = far_away;
    for (int i = 0; i < points->count; i++)
        grid_put(&grid, (struct dart){points->x[i], points->z[i]});

    for (int darts = DARTS_PER_POINT_MAX * land->points; darts && points->count < land->points;
         darts--) {
        const struct dart dart = throw_dart(random, margin);
        if (grid_is_clear(&grid, dart, gap)) {
            grid_put(&grid, dart);
            add(points, dart.x, dart.z);
        }
    }
}

void points_scatter(struct points *points, const struct land *land, int column, int row)
{
    points->column = column;
    points->row = row;
    points->count = 0;
    add(points, 0, 0);
    add(points, 1, 0);
    add(points, 1, 1);
    add(points, 0, 1);
    for (int side = 0; side < 2; side++) {
        add_border(points, land, true, side);
        add_border(points, land, false, side);
    }

    struct random random = land_branch(&land->vertices, column, row);
    const float margin = manners[land->scatter].margin * points_spacing(land);
    if (land->scatter == SCATTER_POISSON) {
        add_poisson(points, land, &random, margin);
        return;
    }
    while (points->count < land->points) {
        const struct dart dart = throw_dart(&random, margin);
        add(points, dart.x, dart.z);
    }
}
