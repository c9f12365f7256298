/* Stage 3 of the tracker: a forward filter over the time of the next beat and the period. Only the
 * hypotheses that fall due are touched in a slice, so its cost is that of one row. */
#pragma once

#include "analysis/network.h"
#include "analysis/tempo.h"

enum { HORIZON = 128 }; /* slices; more than the longest period */

struct beat_filter {
    unsigned now; /* the ring's row for the present slice */
    /* The weight of "the next beat is at this slice, that period after the last". */
    float weights[HORIZON][PERIOD_COUNT];
    float by_wait[HORIZON]; /* summed over periods, by slices from now */
    float total;

    float spread[PERIOD_COUNT];       /* the share that drifts between a period and the next */
    float spread_scale[PERIOD_COUNT]; /* makes all that leaves a period add up to 1 */
    struct trail evidence, sustain;
    struct trail halves;    /* the log-likelihood that each slice lay halfway between beats */
    struct trail hindsight; /* the log-likelihood of a beat PERIOD_MIN slices before each entry */
};

struct guess {
    float wait, period; /* in slices */
    float share;        /* of all the weight, that which agrees with both */
};

void beat_filter_init(struct beat_filter *beat_filter);
void beat_filter_step(struct beat_filter *beat_filter, const struct novelty *novelty,
                      float chord_change, const struct opinion *opinion,
                      const float salience[PERIOD_COUNT]);

/* Makes "any beat at any period" as likely as all that was believed. */
void beat_filter_doubt(struct beat_filter *beat_filter);

/* Makes a beat after that wait, at that period, as likely as all the others together. */
void beat_filter_suggest(struct beat_filter *beat_filter, float wait, float period);

/* The likeliest next beat. */
struct guess beat_filter_guess(const struct beat_filter *beat_filter,
                               const float salience[PERIOD_COUNT]);
