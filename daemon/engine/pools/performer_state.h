/* A pool's share of saved state. Pools and clips are known by name, so a state outlives changes to
 * the config and the folders. */
#pragma once

#include "engine/pools/performer.h"
#include "messages/archive.h"

/* What sounds when a state is loaded gives way, in this time, to the beds of the saved run. */
#define STATE_CROSSFADE_SECONDS 0.25f

void performer_save(const struct performer *performer, const struct playing *playing,
                    const struct hop *hop, struct archive *archive);

/* For a performer that has let go of its sounds. One that the state does not name keeps its
 * history. `scratch` has room for POOL_CLIPS_MAX. */
void performer_load(struct performer *performer, const struct booth *booth,
                    const struct archive *archive, int16_t *scratch);
