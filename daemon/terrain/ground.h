/* The height field: mountains, cut by a valley or raised from the sea. Places are in chunks and
 * heights are unscaled, 0..1. These formulas are what a seed means, and must not change. */
#pragma once

#include "schema/choices.h"
#include "schema/settings.h"
#include "terrain/noise.h"

enum { HILL_OCTAVES_MAX = 8, COAST_OCTAVES = 5, CAPE_OCTAVES = 2 };

struct ground {
    enum TERRAIN_SHAPE shape;
    float sea_level; /* 0 where there is no sea */

    struct octave warp[2], ranges, crests, spurs, hills[HILL_OCTAVES_MAX];
    int hill_octaves;
    float mix, sharpness;

    struct random bends;
    float valley_half_width, winding;

    struct octave coast[COAST_OCTAVES];
    float radius, mirror; /* -1 swaps the sides of the cove */
};

/* Sets only the fields that the shape uses, so the ground must start zeroed. */
void ground_init(struct ground *ground, const struct settings *settings);

void ground_heights(const struct ground *ground, const struct places *places, float *heights);
float ground_height(const struct ground *ground, double x, double z);

/* The middle of the flight's valley at some z. */
struct course {
    double x, slope; /* in x for each z */
};

/* The stretch of the course that was last used, kept to save work. Zero it for a new ground. */
struct bend {
    double from, until, terms[4];
};

struct course ground_course(const struct ground *ground, struct bend *bend, double z);

/* A height that the mesh never exceeds along the course, if no triangle's circumcircle is larger
 * than given. */
float ground_valley_ceiling(const struct ground *ground, float circumradius);

/* On the island: above 0 on land and below it at sea, changing by about 1 over a radius. */
void ground_inland(const struct ground *ground, const struct places *places, float *inland);

/* Whether a tree would stand in the way of the camera: on its path, or round the lookout. */
bool ground_is_clearing(const struct ground *ground, double x, double z);
