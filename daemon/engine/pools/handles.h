/* A game's hold on sounds: it plays one at a place, and moves or stops it by its tag. A command
 * acts at once, from hop.from, so those of one hop take effect in their order. */
#pragma once

#include "engine/pools/pool_player.h"

enum { TAGS_REMEMBERED = 1024 };

/* The tags played lately. A game cannot know that a sound has just ended, so a command for one of
 * these that finds no sound is no mistake. */
struct handles {
    int count, next;
    int32_t tags[TAGS_REMEMBERED];
};

/* /pool/NAME/play_at and play_file, for a pool player that has a pool and is not muted. */
void handles_play(struct handles *handles, struct pool_player *player,
                  const struct pool_context *context, const struct command *command);

void handles_move(const struct handles *handles, const struct pool_context *context,
                  const struct command *command);

/* `players` are all POOLS_MAX, by member index. */
void handles_stop(const struct handles *handles, struct pool_player *players,
                  const struct pool_context *context, const struct command *command);

void handles_stop_pool(struct pool_player *player, const struct pool_context *context,
                       const struct command *command);
