/* Stage 2 of the tracker: how well each period fits the last few seconds. */
#pragma once

#include "analysis/flux.h"

/* Periods are whole slices, from 222 BPM down to 53. */
enum {
    PERIOD_MIN = 27,
    PERIOD_COUNT = 88,
    PERIOD_MAX = PERIOD_MIN + PERIOD_COUNT - 1,
    LAG_COUNT = 4 * PERIOD_MAX + LANES,
};

enum { ECHO_ONSET, ECHO_CONTRAST, ECHO_COUNT };

/* A signal's running autocorrelation. */
struct echo {
    struct trail trail;
    float sums[LAG_COUNT];
};

/* Zeroed, it is new. */
struct tempo {
    int64_t age;
    struct echo echoes[ECHO_COUNT];
    float recent_match, recent_power;  /* of the onsets at the present period */
    float foreseen_power, onset_power; /* over the last half second */
    float usual_foreseen;              /* the share, over the last few */
    float salience[PERIOD_COUNT];      /* a log-likelihood; the best is 0 */
};

/* `period` is the one now being followed. `penalties` are added to the salience. Returns true
 * at a cut: music that was repeating itself has just stopped doing so. */
bool tempo_step(struct tempo *tempo, const struct novelty *novelty, float period,
                const float penalties[PERIOD_COUNT]);

/* Whether there have been onsets in the last moments, and earlier beats foresaw them. */
bool tempo_is_pulsing(const struct tempo *tempo);

/* How strongly the onsets repeat at that period and its double and quadruple: up to 1. */
float tempo_clarity(const struct tempo *tempo, float period);
