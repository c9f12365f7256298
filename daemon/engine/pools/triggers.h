/* What starts a pool's clips by itself: its trigger, while the pool is active. */
#pragma once

#include "engine/pools/pool_player.h"

void triggers_step(struct pool_player *player, const struct pool_context *context);
