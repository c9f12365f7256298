/* A pool's share of saved state. Pools and clips are known by name, so a state outlives changes to
 * the config and the folders. */
#pragma once

#include "engine/pools/pool_player.h"
#include "messages/archive.h"

/* What sounds when a state is loaded gives way, in this time, to the beds of the saved run. */
#define STATE_CROSSFADE_S 0.25f

void pool_state_save(const struct pool_player *player, const struct playbacks *playbacks,
                     const struct hop *hop, struct archive *archive);

/* For a pool player that has let go of its playbacks. One that the state does not name keeps its
 * history. `scratch` has room for POOL_CLIPS_MAX. */
void pool_state_load(struct pool_player *player, const struct pool_context *context,
                     const struct archive *archive, int16_t *scratch);
