/* A sphere's straight path, and the exact rule for whether two paths keep apart. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/numbers.h"

enum axis { AXIS_X, AXIS_Y, AXIS_Z, AXIS_COUNT };

/* Beyond anything that the parameters allow; they keep a loaded sphere's arithmetic finite. */
#define SPHERE_METRES_MAX 1e4
#define SPHERE_SPEED_MAX 1e6
#define SPHERE_MAX_S 1e4

struct box {
    float low[AXIS_COUNT], high[AXIS_COUNT];
};

/* Place, velocity and radius are the very floats that clients are sent. */
struct sphere {
    int64_t birth_frame, end_frame;
    float place[AXIS_COUNT], velocity[AXIS_COUNT]; /* at birth; metres and seconds */
    float radius_m;
    float hull_m; /* from sphere_hull_m */
    float colour[3];
    bool on_beat;  /* its birth can be withdrawn */
    bool hit;      /* a client has removed it */
    bool end_sent; /* so it is kept only until its last frame has been streamed */
};

/* The radius, with room for what a client cannot know of a moving sphere: a log's times are
 * rounded to a microsecond, and a place that is sent in mid-life to a float. */
static inline float sphere_hull_m(const struct sphere *sphere)
{
    const float time_error_s = 2e-6f, place_error_m = 5e-4f;
    const float *velocity = sphere->velocity;
    const float pace = fabsf(velocity[AXIS_X]) + fabsf(velocity[AXIS_Y]) + fabsf(velocity[AXIS_Z]);
    return sphere->radius_m + (pace > 0 ? place_error_m + pace * time_error_s : 0);
}

static inline double sphere_coordinate(const struct sphere *sphere, int axis, int64_t frame,
                                       double frame_s)
{
    const double age_s = (double)(frame - sphere->birth_frame) * frame_s;
    return sphere->place[axis] + sphere->velocity[axis] * age_s;
}

/* Whether the hulls stay `gap_m` apart for as long as both live. With offset d and relative
 * velocity w, they are closest at t = -d.w / w.w, clamped to the time that they share. */
static inline bool spheres_keep_apart(const struct sphere *a, const struct sphere *b, double gap_m,
                                      double frame_s)
{
    const int64_t first = MAX(a->birth_frame, b->birth_frame);
    const int64_t last = MIN(a->end_frame, b->end_frame);
    if (last < first)
        return true;
    double dd = 0, dw = 0, ww = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const double d =
            sphere_coordinate(a, axis, first, frame_s) - sphere_coordinate(b, axis, first, frame_s);
        const double w = (double)a->velocity[axis] - b->velocity[axis];
        dd += d * d;
        dw += d * w;
        ww += w * w;
    }
    const double shared_s = (double)(last - first) * frame_s;
    const double closing = (fabs(dw) - dw) / 2; /* -dw, or 0 if they part; no branch to guess */
    const double unclamped_s = closing / (ww + 1e-30), t = MIN(unclamped_s, shared_s);
    const double least_m = (double)a->hull_m + b->hull_m + gap_m;
    return dd + t * (2 * dw + t * ww) >= least_m * least_m;
}
