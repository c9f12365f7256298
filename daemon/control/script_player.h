/* Plays a script live. The engine gets its lines early and holds them, so that they fall on the
 * same hop as in a render; the hub gets its own when they are due. Main thread. */
#pragma once

#include "control/server.h"
#include "run/engine_thread.h"

struct prompter {
    struct hub *hub;
    struct ring *timed;       /* the runner's */
    int line_ahead, line_due; /* the next for the engine, and the next for the hub */
};

/* `seconds` is the present, on the engine's time line. Returns when to be called again. */
double prompter_tend(struct prompter *prompter, double seconds);
