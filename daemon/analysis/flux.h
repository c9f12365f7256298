/* Stage 1 of the tracker: how much new sound each slice brings. */
#pragma once

#include "analysis/dsp.h"

enum { FLUX_BANDS = 72, FLUX_GROUPS = 12, FLUX_KINDS = 3, FLUX_PAST = 8 };

struct novelty {
    /* In deviations from their means. */
    float evidence; /* for a beat here */
    float sustain;  /* high for a while after a sound that lasts, as those on the beat tend to */
    float onset;    /* of any kind */
    float contrast; /* bass accents against treble ones: kick against snare */

    float rise;         /* of the log spectrum over its recent highs */
    float bass, treble; /* log levels */

    /* Before any automatic gain. */
    float strength; /* of the rise */
    float thump;    /* the rise below 140 Hz */
};

/* Zeroed, it is new. */
struct flux {
    int64_t age;
    float level;
    float lows;                            /* the last slice below 140 Hz */
    float logs[FLUX_PAST][FLUX_BANDS + 2]; /* a ring; a zero stands at each end of a row */
    float followers[FLUX_BANDS];
    float means[FLUX_KINDS][FLUX_GROUPS], variances[FLUX_KINDS][FLUX_GROUPS];
    float evidence_variance, onset_variance, sustain;
};

void flux_step(struct flux *flux, const float bands[FLUX_BANDS], struct novelty *novelty);

/* The compressed spectrum of the last slice, which does not depend on the input's gain. */
const float *flux_logs(const struct flux *flux);
