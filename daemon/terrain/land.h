/* Everything that decides what a chunk holds. Plain data, so a thread can keep its own copy. */
#pragma once

#include "model/settings.h"

struct land {
    uint32_t seed;
};

/* Does not allocate, and keeps no pointer into the settings. */
void land_init(struct land *land, const struct settings *settings);

/* Whether the two give the same chunks. If not, a new epoch begins. */
bool land_same(const struct land *a, const struct land *b);
