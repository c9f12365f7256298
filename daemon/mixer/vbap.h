/* Vector-base amplitude panning (Pulkki, 1997) over any set of directions. The sphere is tiled with
 * triangles; where speakers leave a hole, or four lie in a plane, an imaginary one is added that
 * feeds its neighbours. So every direction is covered, and a symmetric rig pans symmetrically. */
#pragma once

#include "base/capacity.h"

enum { VBAP_POINTS_MAX = 2 * CHANNELS_MAX + 16, VBAP_TRIANGLES_MAX = 4 * VBAP_POINTS_MAX };

struct vbap_point {
    double direction[3];
    float feeds[CHANNELS_MAX];
};

struct vbap_triangle {
    int corners[3];
    float inverse[3][3]; /* from a direction to the corners' weights */
};

struct vbap {
    int speakers, point_count, triangle_count;
    struct vbap_point points[VBAP_POINTS_MAX]; /* the speakers, then the imaginary ones */
    struct vbap_triangle triangles[VBAP_TRIANGLES_MAX];
};

/* `directions` holds 1 to CHANNELS_MAX distinct unit vectors, one after the other. */
void vbap_init(struct vbap *vbap, const float *directions, int speakers);

/* Gives each speaker's gain for a unit vector; their squares add up to 1. */
void vbap_pan(const struct vbap *vbap, const float direction[3], float *gains);
