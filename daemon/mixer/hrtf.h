/* Head-related filters for binaural output, and their design from measured responses. */
#pragma once

#include <stdbool.h>

enum { HRTF_DIRECTIONS = 31, HRTF_TAPS_MAX = 512, HRTF_LAG_US_MAX = 1000 };

/* At one rate. The filters have minimum phase, with the time between the ears kept apart, so that
 * neighbours can be blended without comb filtering. */
struct hrtf {
    int taps; /* a multiple of 8 */
    float directions[HRTF_DIRECTIONS][3];
    float left_lag_frames[HRTF_DIRECTIONS]; /* negative when the right ear is the later */
    float responses[HRTF_DIRECTIONS][2][HRTF_TAPS_MAX];
};

/* The left and the right ear's impulse responses from each of the directions. */
struct hrtf_measurements {
    double rate_hz;
    int frames;
    const float *responses[HRTF_DIRECTIONS][2];
    float delay_frames[HRTF_DIRECTIONS][2]; /* on top of what a response itself holds */
};

/* The unit vectors from which the filters are to be measured. */
void hrtf_directions(float directions[HRTF_DIRECTIONS][3]);

/* The colour that all directions share, which is the ear canal's and the microphone's, is taken
 * out, so that the mix keeps its tone and level. False if a response is silent or not finite. */
bool hrtf_design(struct hrtf *hrtf, const struct hrtf_measurements *measured, int rate_hz);
