/* Looks outward in growing rings for the other side of the water's edge, then narrows down the
 * direction and the distance. */
#include "terrain/coast.h"

#include "base/numbers.h"

enum { RAYS = 32, RINGS_MAX = 48, HALVINGS = 8 };

/* In radii: the first ring, the step after it, and how much each ring adds to that. */
#define FIRST_RING 0.02
#define RING_GROWTH 1.15

struct lookout {
    const struct ground *ground;
    double x, z;
    float side; /* 1 on land, -1 at sea */
    double ray_x[RAYS], ray_z[RAYS];
};

/* How far the place at each ray's distance is from changing sides: below 0 once it has. */
static void look(const struct lookout *lookout, const double *distances, float *margins)
{
    struct places places;
    places.count = RAYS;
    for (int ray = 0; ray < RAYS; ray++) {
        places.x[ray] = lookout->x + lookout->ray_x[ray] * distances[ray];
        places.z[ray] = lookout->z + lookout->ray_z[ray] * distances[ray];
    }
    ground_inland(lookout->ground, &places, margins);
    for (int ray = 0; ray < RAYS; ray++)
        margins[ray] *= lookout->side;
}

/* The crossing lies between the two distances on at least one ray. Returns the ray on which it
 * comes first. */
static int first_crossing(const struct lookout *lookout, double *inner, double *outer)
{
    int first = 0;
    for (int halving = 0; halving < HALVINGS; halving++) {
        double distances[RAYS];
        float margins[RAYS];
        const double middle = (*inner + *outer) / 2;
        for (int ray = 0; ray < RAYS; ray++)
            distances[ray] = middle;
        look(lookout, distances, margins);
        int lowest = 0;
        for (int ray = 1; ray < RAYS; ray++)
            lowest = margins[ray] < margins[lowest] ? ray : lowest;
        *(margins[lowest] <= 0 ? outer : inner) = middle;
        first = lowest;
    }
    return first;
}

bool coast_nearest(const struct ground *ground, double *x, double *z)
{
    if (ground->shape != TERRAIN_SHAPE_ISLAND)
        return false;
    struct lookout lookout = {ground, *x, *z, 1, {1}, {0}};
    const double cosine = cos(2 * M_PI / RAYS), sine = sin(2 * M_PI / RAYS);
    for (int ray = 1; ray < RAYS; ray++) {
        lookout.ray_x[ray] = lookout.ray_x[ray - 1] * cosine - lookout.ray_z[ray - 1] * sine;
        lookout.ray_z[ray] = lookout.ray_x[ray - 1] * sine + lookout.ray_z[ray - 1] * cosine;
    }
    float inland;
    ground_inland(ground, &(struct places){1, {*x}, {*z}}, &inland);
    lookout.side = inland > 0 ? 1 : -1;

    double inner = 0, outer = FIRST_RING * ground->radius;
    for (int ring = 0; ring < RINGS_MAX; ring++) {
        double distances[RAYS];
        float margins[RAYS], least = 1;
        for (int ray = 0; ray < RAYS; ray++)
            distances[ray] = outer;
        look(&lookout, distances, margins);
        for (int ray = 0; ray < RAYS; ray++)
            least = MIN(least, margins[ray]);
        if (least <= 0)
            break;
        inner = outer;
        outer = outer * RING_GROWTH + FIRST_RING * ground->radius;
    }
    const int ray = first_crossing(&lookout, &inner, &outer);
    *x += lookout.ray_x[ray] * outer;
    *z += lookout.ray_z[ray] * outer;
    return true;
}
