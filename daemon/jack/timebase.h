/* JACK's timebase master: gives the transport our bars, beats and tempo. */
#pragma once

#include <jack/jack.h>

#include "messages/steady_grid.h"

/* Zeroed, it has done nothing. The JACK thread. */
struct timebase {
    bool was_leading;
    bool started_transport; /* and it has rolled ever since */
    bool saw_it_roll;
};

/* Starts the transport when the beats start. When they stop it stops it, unless somebody else had
 * started it: that may be a recording. Once a period. */
void timebase_drive(struct timebase *timebase, jack_client_t *jack, const struct steady_grid *grid)
    REALTIME;

/* For the timebase callback: the place at a frame of the time line. */
void timebase_fill(jack_position_t *position, const struct steady_grid *grid, int64_t frame)
    REALTIME;
