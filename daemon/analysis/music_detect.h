/* Tells music from hiss, hum and steady tones. Noise differs as much from one slice to the next as
 * it does over a third of a second, and a tone does not differ at all; music moves on. */
#pragma once

#include "analysis/flux.h"

enum { MUSIC_DETECT_PAST = 10, MUSIC_DETECT_WINDOW = 50 }; /* in steps of four slices */

/* Zeroed, it is new. */
struct music_detect {
    int64_t age;
    float smooth[FLUX_BANDS];
    float past[MUSIC_DETECT_PAST][FLUX_BANDS]; /* of `smooth`, a ring */
    float last_raw[FLUX_BANDS];
    float near[MUSIC_DETECT_WINDOW], far[2][MUSIC_DETECT_WINDOW]; /* rings of distances */
    /* Over the last two seconds. */
    bool changing;  /* at all */
    bool moving_on; /* more than noise does */
};

/* Takes a slice of the compressed spectrum. */
void music_detect_step(struct music_detect *music_detect, const float logs[FLUX_BANDS]);
