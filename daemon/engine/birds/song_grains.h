/* Finds grains for a species in a pool's recordings, at a cost that their length does not sway. */
#pragma once

#include "engine/birds/species.h"
#include "messages/pool.h"
#include "messages/syllable.h"

enum { SONG_GRAINS = 3 };

/* The same species and clips always give the same grains, so a species keeps its timbre. They point
 * into a clip. False, with the grains zeroed, if no sound is found. */
bool song_grains_cut(struct grain grains[SONG_GRAINS], const struct species *species,
                     const struct pool *pool);
