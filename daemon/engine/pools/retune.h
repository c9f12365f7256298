/* Brings a pool's pitch to the clips that are sounding. They play faster or slower from hop.from
 * on, so their ends move, and with them the rests and the bed's next clip. */
#pragma once

#include "engine/pools/pool_player.h"

void retune_pool(struct pool_player *player, const struct pool_context *context);
