/* Stage 2 of the tracker: how well each period fits the last few seconds. */
#pragma once

#include "analysis/tempo_input.h"

enum { LAG_COUNT = 4 * PERIOD_MAX + LANES };
enum { ECHO_ONSET, ECHO_CONTRAST, ECHO_COUNT };

/* A signal's running autocorrelation. */
struct echo {
    struct trail trail;
    float sums[LAG_COUNT];
};

/* Zeroed, it is new. */
struct tempo {
    int64_t age;
    struct tempo_input input;
    struct echo echoes[ECHO_COUNT];
    float recent_match, recent_power;  /* of the onsets at the present period */
    float foreseen_power, onset_power; /* over the last half second */
    float usual_foreseen;              /* the share, over the last few */
    float network_scores[PERIOD_COUNT];
    float salience[PERIOD_COUNT]; /* a log-likelihood; the best is 0 */
};

/* Takes a slice. `frame` is NULL unless the slice ends one, and `opinion` is then the network's of
 * it. `period` is the one now being followed. `penalties` are added to the salience. Returns true
 * at a cut: music that was repeating itself has just stopped doing so. */
bool tempo_step(struct tempo *tempo, const struct novelty *novelty,
                const struct network_frame *frame, const struct opinion *opinion, float period,
                const float penalties[PERIOD_COUNT]);

/* Whether there have been onsets in the last moments, and earlier beats foresaw them. */
bool tempo_is_pulsing(const struct tempo *tempo);

/* How strongly the onsets repeat at that period and its double and quadruple: up to 1. */
float tempo_clarity(const struct tempo *tempo, float period);
