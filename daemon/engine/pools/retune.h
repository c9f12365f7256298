/* Moves the ends of clips that are sounding, and with them the rests and the bed's next clip. A new
 * pitch or tempo makes them play faster or slower from hop.from on.
 *
 * A held sound, too, has an end, some seconds ahead, which is put off again and again. So the clips
 * that a reload has replaced can be freed, whatever is being held. */
#pragma once

#include "engine/pools/pool_player.h"

/* Brings the pool's pitch, and the tempo, to its clips. */
void retune_pool(struct pool_player *player, const struct pool_context *context);

/* If the playback is held, sees to it that it has the time for a fade of that length. */
void retune_hold(struct pool_player *player, const struct pool_context *context,
                 struct playback *playback, float fade_s);
