/* A perceptron that scores a period by the echoes round it. One set of weights serves every period,
 * so what it learns of a rhythm holds at any tempo. */
#pragma once

#include "analysis/tempo_input.h"

/* Each period's log-likelihood, but for a constant. */
void tempo_network_score(const struct tempo_input *input, float scores[PERIOD_COUNT]);
