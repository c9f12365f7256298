/* Holds the mix within full scale. It knows the peaks of the quanta to come, so its gain is down
 * before a peak arrives, and it delays nothing. One gain serves all channels, so no sound moves. */
#pragma once

#include "mixer/kernels.h"

struct limiter {
    float gain;    /* at the end of the last quantum */
    float release; /* the share of the way back that is gone in a quantum */
    int quantum, hold_quanta, quanta_to_hold;
};

void limiter_init(struct limiter *limiter, int rate_hz, int quantum);

/* The gain for the next quantum. `peaks` has its peak, then those of at least one more. */
struct slope limiter_step(struct limiter *limiter, const float *peaks, int count);
