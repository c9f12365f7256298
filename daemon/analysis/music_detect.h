/* Tells music from hiss, hum and steady tones. Noise differs as much from one slice to the next as
 * it does over a third of a second, and a tone does not differ at all; music moves on. */
#pragma once

#include "analysis/flux.h"

enum { CHANGE_PAST = 10, CHANGE_WINDOW = 50 }; /* in steps of four slices */

/* Zeroed, it is new. */
struct change {
    int64_t age;
    float smooth[FLUX_BANDS];
    float past[CHANGE_PAST][FLUX_BANDS]; /* of `smooth`, a ring */
    float last_raw[FLUX_BANDS];
    float near[CHANGE_WINDOW], far[2][CHANGE_WINDOW]; /* rings of distances */
    /* Over the last two seconds. */
    bool changing;  /* at all */
    bool moving_on; /* more than noise does */
};

/* Takes a slice of the compressed spectrum. */
void change_step(struct change *change, const float logs[FLUX_BANDS]);
