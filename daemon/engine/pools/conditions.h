/* What the time, the place and the weather mean for a pool. */
#pragma once

#include "engine/hop.h"

/* Whether the pool may start sounds now. */
bool conditions_hold(const struct hop *hop, int member);

/* Of the pool's generator, 0..1. */
float conditions_strength(const struct hop *hop, int member);
