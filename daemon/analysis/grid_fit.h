/* Stage 4 of the tracker: times each beat's attack to half a millisecond. If the attacks lie on a
 * straight line, the music comes from a machine, and the line is far more exact than the filter. */
#pragma once

#include "analysis/dsp.h"

enum { GRID_FIT_BEATS = 32 };

/* Beats at `time` and whole periods from it, in slices. */
struct even_beats {
    double time, period;
};

struct grid_fit {
    int block_length;
    double block_slices, delay_slices;
    int64_t blocks; /* finished so far */
    int filled;
    float last_sample, energy;
    struct trail energies;          /* of the differenced signal, a block each */
    double attacks[GRID_FIT_BEATS]; /* newest first; NAN where a beat had none */
    bool fits;
    struct even_beats even; /* while it fits; its time is the newest beat's */
};

/* `delay_slices` is how much later the samples are than the input. */
void grid_fit_init(struct grid_fit *grid_fit, double samples_per_slice, double delay_slices);
void grid_fit_feed(struct grid_fit *grid_fit, const float *samples, int count);

/* Takes the next beat, which must have passed by four slices, and fits the line again. */
void grid_fit_beat(struct grid_fit *grid_fit, double time);
