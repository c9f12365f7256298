/* Stage 3 of the tracker: a forward filter over the time of the next beat and the period. Only the
 * hypotheses that fall due are touched in a slice, so its cost is that of one row. */
#pragma once

#include "analysis/tempo.h"

enum { HORIZON = 128 }; /* slices; more than the longest period */

struct belief {
    unsigned now; /* the ring's row for the present slice */
    /* The weight of "the next beat is at this slice, that period after the last". */
    float weights[HORIZON][PERIOD_COUNT];
    float by_wait[HORIZON]; /* summed over periods, by slices from now */
    float total;

    float spread[PERIOD_COUNT];       /* the share that drifts between a period and the next */
    float spread_scale[PERIOD_COUNT]; /* makes all that leaves a period add up to 1 */
    struct trail evidence, sustain;
    struct trail hindsight; /* the log-likelihood of a beat PERIOD_MIN slices before each entry */
};

struct guess {
    float wait, period; /* in slices */
    float share;        /* of all the weight, that which agrees with both */
};

void belief_init(struct belief *belief);
void belief_step(struct belief *belief, const struct novelty *novelty, float chord_change,
                 const float salience[PERIOD_COUNT]);

/* Makes "any beat at any period" as likely as all that was believed. */
void belief_doubt(struct belief *belief);

/* Makes a beat after that wait, at that period, as likely as all the others together. */
void belief_suggest(struct belief *belief, float wait, float period);

/* The likeliest next beat. */
struct guess belief_guess(const struct belief *belief, const float salience[PERIOD_COUNT]);
