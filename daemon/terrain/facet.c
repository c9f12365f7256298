#include "terrain/facet.h"

#include "base/numbers.h"

/* A search takes about ten. */
enum { PIVOTS_MAX = 100 };

/* Rounding must not drop a place between two triangles, nor swap a corner for itself. */
#define WEIGHT_SLACK 1e-9
#define CIRCLE_SLACK 1e-13

/* The weights that mix the corners into x and z. None is negative within the triangle. */
static inline void weigh(const struct facet *facet, double x, double z, double weights[3])
{
    const double *xs = facet->x, *zs = facet->z;
    const double per_area =
        1 / ((xs[1] - xs[0]) * (zs[2] - zs[0]) - (zs[1] - zs[0]) * (xs[2] - xs[0]));
    weights[0] = ((xs[1] - x) * (zs[2] - z) - (zs[1] - z) * (xs[2] - x)) * per_area;
    weights[1] = ((xs[2] - x) * (zs[0] - z) - (zs[2] - z) * (xs[0] - x)) * per_area;
    weights[2] = 1 - weights[0] - weights[1];
}

bool facet_height(const struct facet *facet, double x, double z, float *y)
{
    double weights[3];
    weigh(facet, x, z, weights);
    *y = (float)(weights[0] * facet->y[0] + weights[1] * facet->y[1] + weights[2] * facet->y[2]);
    return MIN(MIN(weights[0], weights[1]), weights[2]) >= -WEIGHT_SLACK;
}

/* The point deepest inside the triangle's circumcircle, or -1 if the circle is empty. */
static int intruder(const struct facet *facet, const struct points *points)
{
    const double bx = facet->x[1] - facet->x[0], bz = facet->z[1] - facet->z[0];
    const double cx = facet->x[2] - facet->x[0], cz = facet->z[2] - facet->z[0];
    const double b = bx * bx + bz * bz, c = cx * cx + cz * cz, area = bx * cz - bz * cx;
    const double diameter_x = (cz * b - bz * c) / area, diameter_z = (bx * c - cx * b) / area;
    double deepest = CIRCLE_SLACK;
    int found = -1;
    for (int i = 0; i < points->count; i++) {
        const double x = points->x[i] - facet->x[0], z = points->z[i] - facet->z[0];
        const double depth = x * (diameter_x - x) + z * (diameter_z - z);
        if (depth > deepest) {
            deepest = depth;
            found = i;
        }
    }
    return found;
}

/* Puts the point in place of the one corner that leaves x and z within the triangle. */
static void pivot(struct facet *facet, double point_x, double point_z, double x, double z)
{
    double of_place[3], of_point[3], least = INFINITY;
    weigh(facet, x, z, of_place);
    weigh(facet, point_x, point_z, of_point);
    int leaving = 0;
    for (int corner = 0; corner < 3; corner++) {
        if (of_point[corner] > WEIGHT_SLACK && of_place[corner] / of_point[corner] < least) {
            least = of_place[corner] / of_point[corner];
            leaving = corner;
        }
    }
    facet->x[leaving] = point_x;
    facet->z[leaving] = point_z;
}

/* Of all the triangles over a place, Delaunay's is the one with an empty circumcircle. This is the
 * simplex method, started from one half of the chunk. */
struct facet facet_find(const struct land *land, const struct points *points, double x, double z)
{
    struct facet facet =
        x >= z ? (struct facet){{0, 1, 1}, {0, 0, 1}} : (struct facet){{0, 1, 0}, {0, 1, 1}};
    for (int pivots = 0; pivots < PIVOTS_MAX; pivots++) {
        const int point = intruder(&facet, points);
        if (point < 0)
            break;
        pivot(&facet, points->x[point], points->z[point], x, z);
    }
    struct places corners = {.count = 3};
    for (int corner = 0; corner < 3; corner++) {
        corners.x[corner] = points->column + facet.x[corner];
        corners.z[corner] = points->row + facet.z[corner];
    }
    ground_heights(&land->ground, &corners, facet.y);
    return facet;
}
