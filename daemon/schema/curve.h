/* A curve of straight lines between points, written as "0 0, 0.5 1, 1 0". */
#pragma once

#include "base/error.h"

enum { CURVE_POINTS_MAX = 32 };

struct curve {
    int count; /* 0 changes nothing */
    struct curve_point {
        float in, out; /* -1..1, with `in` rising */
    } points[CURVE_POINTS_MAX];
};

bool curve_parse(const char *text, struct curve *curve, struct error *error);

/* It is level before the first point and after the last. */
float curve_at(const struct curve *curve, float in);

bool check_points(const char *text, struct error *error);
