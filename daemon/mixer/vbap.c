#include "mixer/vbap.h"

#include <stdbool.h>
#include <string.h>

#include "base/numbers.h"
#include "schema/layout.h"

/* Points this near to a plane lie in it: enough for the rounding of single-precision vectors. */
static const double flatness = 1e-6;
/* A face that passes nearer to the listener than this spans a hole. */
static const double hole_depth = 0.15;
/* An imaginary speaker in a hole feeds those whose cosine to it is within this of the best. */
static const double feeding_reach = 0.3;

/* A face of the points' convex hull. */
struct face {
    double normal[3], depth;
    int count, corners[VBAP_POINTS_MAX];
};

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double product[3])
{
    for (int axis = 0; axis < 3; axis++)
        product[axis] =
            a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
}

static void normalise(double vector[3])
{
    const double length = sqrt(dot(vector, vector));
    for (int axis = 0; axis < 3; axis++)
        vector[axis] /= length;
}

static void normalise_power(float *gains, int count)
{
    float power = 0;
    for (int i = 0; i < count; i++)
        power += gains[i] * gains[i];
    const float scale = 1 / sqrtf(power);
    for (int i = 0; i < count; i++)
        gains[i] *= scale;
}

static double nearest_cosine(const struct vbap *vbap, int count, const double direction[3])
{
    double best = -1;
    for (int i = 0; i < count; i++)
        best = fmax(best, dot(vbap->points[i].direction, direction));
    return best;
}

static void plug_hole(struct vbap *vbap, const double direction[3])
{
    struct vbap_point *point = &vbap->points[vbap->point_count++];
    const double best = nearest_cosine(vbap, vbap->speakers, direction);
    memcpy(point->direction, direction, sizeof point->direction);
    for (int i = 0; i < vbap->speakers; i++)
        point->feeds[i] =
            (float)fmax(0, dot(vbap->points[i].direction, direction) - best + feeding_reach);
    normalise_power(point->feeds, vbap->speakers);
}

/* Whether three points, seen in this turning order, are the lowest-numbered of a face. */
static bool face_through(const struct vbap *vbap, int a, int b, int c, struct face *face)
{
    double first[3], second[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = vbap->points[b].direction[axis] - vbap->points[a].direction[axis];
        second[axis] = vbap->points[c].direction[axis] - vbap->points[a].direction[axis];
    }
    cross(first, second, face->normal);
    normalise(face->normal);
    face->depth = dot(face->normal, vbap->points[a].direction);
    face->count = 0;
    for (int i = 0; i < vbap->point_count; i++) {
        const double height = dot(face->normal, vbap->points[i].direction) - face->depth;
        if (height > flatness)
            return false;
        if (height > -flatness)
            face->corners[face->count++] = i;
    }
    return face->count >= 3 && face->corners[2] == MAX(b, c);
}

/* Steps through the hull's faces; `*cursor` starts at 0. */
static bool next_face(const struct vbap *vbap, int *cursor, struct face *face)
{
    const int count = vbap->point_count;
    while (*cursor < count * count * count) {
        const int a = *cursor / (count * count), b = *cursor / count % count, c = *cursor % count;
        ++*cursor;
        if (a < b && a < c && b != c && face_through(vbap, a, b, c, face))
            return true;
    }
    return false;
}

/* Adds imaginary speakers until the listener is well inside the hull. Each is over 80 degrees from
 * all the others, so there are few. The axes come first, to keep a rig's symmetry. */
static void enclose_listener(struct vbap *vbap)
{
    static const double axes[6][3] = {{0, 1, 0}, {0, -1, 0}, {0, 0, -1},
                                      {0, 0, 1}, {1, 0, 0},  {-1, 0, 0}};
    for (int i = 0; i < COUNT_OF(axes); i++)
        if (nearest_cosine(vbap, vbap->point_count, axes[i]) < hole_depth)
            plug_hole(vbap, axes[i]);
    for (int i = 0; i < COUNT_OF(axes) && vbap->point_count < 3; i++)
        if (nearest_cosine(vbap, vbap->point_count, axes[i]) < 0.5)
            plug_hole(vbap, axes[i]);
    struct face face;
    for (int cursor = 0; next_face(vbap, &cursor, &face);)
        if (face.depth < hole_depth) {
            plug_hole(vbap, face.normal);
            cursor = 0;
        }
}

static void add_triangle(struct vbap *vbap, int a, int b, int c)
{
    if (vbap->triangle_count == VBAP_TRIANGLES_MAX)
        return;
    struct vbap_triangle *triangle = &vbap->triangles[vbap->triangle_count++];
    *triangle = (struct vbap_triangle){.corners = {a, b, c}};
    for (int corner = 0; corner < 3; corner++) {
        double across[3];
        cross(vbap->points[triangle->corners[(corner + 1) % 3]].direction,
              vbap->points[triangle->corners[(corner + 2) % 3]].direction, across);
        const double volume = dot(across, vbap->points[triangle->corners[corner]].direction);
        for (int axis = 0; axis < 3; axis++)
            triangle->inverse[corner][axis] = (float)(across[axis] / volume);
    }
}

/* Whether all the face's other corners lie on one side of the way from a to b. */
static bool is_edge(const struct vbap *vbap, const struct face *face, int a, int b)
{
    double across[3];
    cross(vbap->points[a].direction, vbap->points[b].direction, across);
    for (int i = 0; i < face->count; i++) {
        const int other = face->corners[i];
        if (other != a && other != b && dot(across, vbap->points[other].direction) < 0)
            return false;
    }
    return true;
}

/* Tiles a polygon from an imaginary speaker at its centre, which is put at index `centre`. */
static void add_fan(struct vbap *vbap, const struct face *face, int centre)
{
    struct vbap_point *middle = &vbap->points[centre];
    for (int i = 0; i < face->count; i++) {
        const struct vbap_point *corner = &vbap->points[face->corners[i]];
        for (int axis = 0; axis < 3; axis++)
            middle->direction[axis] += corner->direction[axis];
        for (int speaker = 0; speaker < vbap->speakers; speaker++)
            middle->feeds[speaker] += corner->feeds[speaker];
    }
    normalise(middle->direction);
    normalise_power(middle->feeds, vbap->speakers);
    for (int i = 0; i < face->count; i++)
        for (int j = 0; j < face->count; j++)
            if (i != j && is_edge(vbap, face, face->corners[i], face->corners[j]))
                add_triangle(vbap, face->corners[i], face->corners[j], centre);
}

void vbap_init(struct vbap *vbap, const float *directions, int speakers)
{
    memset(vbap, 0, sizeof *vbap);
    vbap->speakers = vbap->point_count = speakers;
    for (int i = 0; i < speakers; i++) {
        for (int axis = 0; axis < 3; axis++)
            vbap->points[i].direction[axis] = directions[3 * i + axis];
        vbap->points[i].feeds[i] = 1;
    }
    enclose_listener(vbap);
    struct face face;
    int centre = vbap->point_count;
    for (int cursor = 0; next_face(vbap, &cursor, &face);)
        if (face.count == 3 || centre == VBAP_POINTS_MAX)
            add_triangle(vbap, face.corners[0], face.corners[1], face.corners[2]);
        else
            add_fan(vbap, &face, centre++);
}

/* The triangle that holds the direction; on an edge, rounding may leave only one that nearly does.
 */
static const struct vbap_triangle *triangle_around(const struct vbap *vbap,
                                                   const float direction[3])
{
    const struct vbap_triangle *best = vbap->triangles;
    float best_margin = -INFINITY;
    for (int i = 0; i < vbap->triangle_count && best_margin < 0; i++) {
        const struct vbap_triangle *triangle = &vbap->triangles[i];
        float margin = INFINITY;
        for (int corner = 0; corner < 3; corner++) {
            const float weight = direction_dot(triangle->inverse[corner], direction);
            margin = MIN(margin, weight);
        }
        if (margin > best_margin) {
            best_margin = margin;
            best = triangle;
        }
    }
    return best;
}

void vbap_pan(const struct vbap *vbap, const float direction[3], float *gains)
{
    const float inaudible = 1e-4f;
    const struct vbap_triangle *triangle = triangle_around(vbap, direction);
    memset(gains, 0, vbap->speakers * sizeof *gains);
    for (int corner = 0; corner < 3; corner++) {
        const float weight = direction_dot(triangle->inverse[corner], direction);
        const float *feeds = vbap->points[triangle->corners[corner]].feeds;
        if (weight > inaudible)
            for (int speaker = 0; speaker < vbap->speakers; speaker++)
                gains[speaker] += weight * feeds[speaker];
    }
    normalise_power(gains, vbap->speakers);
}
