/* A pool as one unbroken sound: each clip fades in over exactly the frames in which the one before
 * it fades out. */
#pragma once

#include "engine/pools/pool_player.h"

/* Starts the bed or carries it on. */
void bed_step(struct pool_player *player, const struct pool_context *context);

/* Fades the bed out, if it is running. */
void bed_stop(struct pool_player *player, const struct pool_context *context);
