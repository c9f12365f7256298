/* Figures that the engine keeps for /status and for our followers. It writes them; any thread may
 * read them. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "messages/steady_grid.h"

struct engine_stats {
    _Atomic uint32_t spawns_skipped; /* the box was full */
    _Atomic uint32_t spheres_alive;
    _Atomic uint32_t voices_dropped; /* every voice was taken */
    _Atomic uint32_t voices_sounding;
    _Atomic uint32_t streams_dropped; /* the main thread was behind */
    _Atomic float input_db;
    _Atomic int clock_state; /* an enum clock_state */
    struct steady_board steady_board;
};
