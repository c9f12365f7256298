/* Head-related filters for binaural output, and their design from measured responses. */
#pragma once

#include <stdbool.h>

enum { HEAD_DIRECTIONS = 31, HEAD_TAPS_MAX = 512, HEAD_LAG_US_MAX = 1000 };

/* At one rate. The filters have minimum phase, with the time between the ears kept apart, so that
 * neighbours can be blended without comb filtering. */
struct head_filters {
    int taps; /* a multiple of 8 */
    float directions[HEAD_DIRECTIONS][3];
    float left_lag_frames[HEAD_DIRECTIONS]; /* negative when the right ear is the later */
    float responses[HEAD_DIRECTIONS][2][HEAD_TAPS_MAX];
};

/* The left and the right ear's impulse responses from each of the directions. */
struct head_measurements {
    double rate_hz;
    int frames;
    const float *responses[HEAD_DIRECTIONS][2];
    float delay_frames[HEAD_DIRECTIONS][2]; /* on top of what a response itself holds */
};

/* The unit vectors from which the filters are to be measured. */
void head_directions(float directions[HEAD_DIRECTIONS][3]);

/* The colour that all directions share, which is the ear canal's and the microphone's, is taken
 * out, so that the mix keeps its tone and level. False if a response is silent or not finite. */
bool head_design(struct head_filters *head, const struct head_measurements *measured, int rate_hz);
