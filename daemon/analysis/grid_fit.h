/* Stage 4 of the tracker: times each beat's attack to half a millisecond. If the attacks lie on a
 * straight line, the music comes from a machine, and the line is far more exact than the filter. */
#pragma once

#include "analysis/dsp.h"

enum { FINE_BEATS = 32 };

/* Beats at `time` and whole periods from it, in slices. */
struct line {
    double time, period;
};

struct fine {
    int block_length;
    double block_slices, delay_slices;
    int64_t blocks; /* finished so far */
    int filled;
    float last_sample, energy;
    struct trail energies;      /* of the differenced signal, a block each */
    double attacks[FINE_BEATS]; /* newest first; NAN where a beat had none */
    bool fits;
    struct line line; /* while it fits; its time is the newest beat's */
};

/* `delay_slices` is how much later the samples are than the input. */
void fine_init(struct fine *fine, double samples_per_slice, double delay_slices);
void fine_feed(struct fine *fine, const float *samples, int count);

/* Takes the next beat, which must have passed by four slices, and fits the line again. */
void fine_beat(struct fine *fine, double time);
