#include "terrain/points.h"

#include <string.h>

#include "base/numbers.h"

/* In spacings. The margin keeps slivers off the borders. */
static const struct {
    float border_jitter, margin, widest_hole;
} manners[] = {
    [TERRAIN_SCATTER_RANDOM] = {0.35f, 0.25f, 2.2f},
    [TERRAIN_SCATTER_POISSON] = {0.15f, 0.45f, 1.3f},
};

/* Poisson points are darts that miss every earlier point's disc. The discs are stamped on a bitmap,
 * so a dart costs one look. Their radius is GAP_PIXELS, which is two thirds of a spacing. */
enum {
    PIXELS_PER_SPACING = 9,
    GAP_PIXELS = 6,
    BITMAP_SIDE_MAX = 64 * PIXELS_PER_SPACING + 2 * GAP_PIXELS + 1,
    WORD_BITS = 32,
    /* About three are needed. */
    DARTS_PER_POINT_MAX = 30,
};
_Static_assert(POINTS_MAX <= 64 * 64, "the bitmap has room for 64 spacings");

float points_spacing(const struct land *land)
{
    return 1 / sqrtf((float)land->points);
}

float points_widest_hole(const struct land *land)
{
    return manners[land->scatter].widest_hole * points_spacing(land);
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

static inline struct dart throw_dart(struct random *random, float margin)
{
    const uint64_t bits = random_bits(random);
    const float span = (1 - 2 * margin) * 0x1p-24f;
    return (struct dart){margin + span * (float)(int32_t)(bits >> 40),
                         margin + span * (float)(int32_t)(bits & 0xffffff)};
}

struct bitmap {
    float pixels_per_chunk;
    uint32_t rows[BITMAP_SIDE_MAX][BITMAP_SIDE_MAX / WORD_BITS + 2];
};

static unsigned pixel_at(const struct bitmap *bitmap, float along)
{
    return (int)(along * bitmap->pixels_per_chunk) + GAP_PIXELS;
}

static void stamp_disc(struct bitmap *bitmap, struct dart dart)
{
    static const uint16_t disc[2 * GAP_PIXELS + 1] = {0x0e0,  0x3f8,  0x7fc,  0xffe, 0xffe,
                                                      0x1fff, 0x1fff, 0x1fff, 0xffe, 0xffe,
                                                      0x7fc,  0x3f8,  0x0e0};
    const unsigned left = pixel_at(bitmap, dart.x) - GAP_PIXELS;
    const unsigned top = pixel_at(bitmap, dart.z) - GAP_PIXELS;
    for (int sample_row = 0; sample_row < COUNT_OF(disc); sample_row++) {
        const uint64_t bits = (uint64_t)disc[sample_row] << left % WORD_BITS;
        uint32_t *words = &bitmap->rows[top + sample_row][left / WORD_BITS];
        words[0] |= (uint32_t)bits;
        words[1] |= (uint32_t)(bits >> WORD_BITS);
    }
}

static bool is_stamped(const struct bitmap *bitmap, struct dart dart)
{
    const unsigned x = pixel_at(bitmap, dart.x);
    return bitmap->rows[pixel_at(bitmap, dart.z)][x / WORD_BITS] >> x % WORD_BITS & 1;
}

static void add_poisson(struct points *points, const struct land *land, struct random *random,
                        float margin)
{
    struct bitmap bitmap;
    bitmap.pixels_per_chunk = PIXELS_PER_SPACING / points_spacing(land);
    memset(bitmap.rows, 0, (pixel_at(&bitmap, 1) + GAP_PIXELS + 1) * sizeof bitmap.rows[0]);
    for (int i = 0; i < points->count; i++)
        stamp_disc(&bitmap, (struct dart){points->x[i], points->z[i]});

    for (int darts = DARTS_PER_POINT_MAX * land->points; darts && points->count < land->points;
         darts--) {
        const struct dart dart = throw_dart(random, margin);
        if (!is_stamped(&bitmap, dart)) {
            stamp_disc(&bitmap, dart);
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
    if (land->scatter == TERRAIN_SCATTER_POISSON) {
        add_poisson(points, land, &random, margin);
        return;
    }
    while (points->count < land->points) {
        const struct dart dart = throw_dart(&random, margin);
        add(points, dart.x, dart.z);
    }
}
