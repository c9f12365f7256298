/* What the output channels stand for. */
#pragma once

#include "model/settings.h"

/* In the order of the choices of /mix/layout. */
enum layout_kind {
    LAYOUT_STEREO,
    LAYOUT_BINAURAL,
    LAYOUT_QUAD,
    LAYOUT_5_1,
    LAYOUT_7_1,
    LAYOUT_7_1_4,
    LAYOUT_RING8,
    LAYOUT_AMBIX,
    LAYOUT_CUSTOM,
};

/* The axes of a place or direction as the listener has it. */
enum { AXIS_RIGHT, AXIS_UP, AXIS_AHEAD };

enum speaker_role {
    SPEAKER_PLACED,
    SPEAKER_LFE, /* silent but for the speaker test */
    SPEAKER_OFF,
};

struct speaker {
    char name[NAME_SIZE];
    float azimuth_degrees, elevation_degrees; /* to the right, and up */
    enum speaker_role role;
};

struct layout {
    int channels;
    enum layout_kind kind;
    struct speaker speakers[CHANNELS_MAX]; /* those of AmbiX have names only */
};

enum { HEAD_DIRECTIONS = 31, HEAD_TAPS_MAX = 512, HEAD_LAG_US_MAX = 1000 };

/* Head-related filters for binaural output, at one rate. They have minimum phase, with the time
 * between the ears kept apart, so that neighbours can be blended without comb filtering. */
struct head_filters {
    int taps;
    float directions[HEAD_DIRECTIONS][3];
    float left_lag_frames[HEAD_DIRECTIONS]; /* negative when the right ear is the later */
    float responses[HEAD_DIRECTIONS][2][HEAD_TAPS_MAX];
};

/* Reads /mix/layout and what goes with it. On failure, `*slot` is the parameter to blame. */
bool layout_init(struct layout *layout, const struct settings *settings, int *slot,
                 struct problem *problem);

/* The unit vector for two angles. */
void direction_from_angles(float azimuth_degrees, float elevation_degrees, float direction[3]);

static inline float direction_dot(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
