/* What the server lends to those of its parts that work between a worker and the engine. All of it
 * outlives them. Main thread, but workers may read the options. */
#pragma once

#include "base/ring.h"
#include "config/options.h"
#include "control/replies.h"

/* A command that finds the ring full is refused. */
enum { COMMAND_RING_ITEMS = 8192 };

_Static_assert((int)COMMAND_RING_ITEMS >= (int)SLOT_COUNT, "one wildcard may set every parameter");

struct server_links {
    const struct options *options;
    const struct settings *settings;
    const struct server_time *time;
    struct ring *commands; /* struct command, to the engine */
    struct router *router;
    struct replies *replies;
};
