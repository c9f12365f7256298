/* Four to the floor. The tracker's other cues weigh every range of pitch alike, however quiet, so a
 * light syncopated part can outvote the kick. While the kicks are even, they overrule it. */
#pragma once

#include "analysis/tempo.h"

enum { WITNESS_KICKS = 7 };

/* Zeroed, it is new. Times are in hops. */
struct kick_witness {
    int64_t now;
    int64_t kicks[WITNESS_KICKS]; /* newest first; 0 for none */
    int64_t last_even_kick;
    float period; /* 0 while the kicks are not even */
};

void kick_witness_hop(struct kick_witness *witness, bool kick);

/* What it adds to the evidence for a beat in this slice. */
float kick_witness_evidence(const struct kick_witness *witness);

/* Adds to the penalty of each period but the kicks' own, its half and its double. */
void kick_witness_penalise(const struct kick_witness *witness, float penalties[PERIOD_COUNT]);
