/* What the output channels stand for. */
#pragma once

#include "schema/settings.h"

/* The axes of a place or direction as the listener has it. */
enum { AXIS_RIGHT, AXIS_UP, AXIS_AHEAD };

enum speaker_role {
    SPEAKER_PLACED,
    SPEAKER_LFE, /* nothing is panned to it */
    SPEAKER_OFF,
};

struct speaker {
    char name[NAME_SIZE];
    float azimuth_degrees, elevation_degrees; /* to the right, and up */
    enum speaker_role role;
};

struct layout {
    int channels;
    enum MIX_LAYOUT kind;
    struct speaker speakers[CHANNELS_MAX]; /* those of AmbiX have names only */
};

/* Reads /mix/layout and what goes with it. `*slot` is the parameter to blame if this fails, or if
 * the head-related filters then do not load. */
bool layout_init(struct layout *layout, const struct settings *settings, int *slot,
                 struct error *error);

/* The unit vector for two angles. */
void direction_from_angles(float azimuth_degrees, float elevation_degrees, float direction[3]);

static inline float direction_dot(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
