/* Plays a script live. The engine gets its lines early and holds them, so that they fall on the
 * same hop as in a render; the server gets its own, and those for bindings, when they are due. Main
 * thread. */
#pragma once

#include "control/server.h"
#include "messages/engine_inbox.h"

struct script_player {
    struct server *server;
    struct ring *timed;       /* of the engine's inbox */
    int line_ahead, line_due; /* the next for the engine, and the next for the server */
};

/* `seconds` is the present, on the engine's time line. Returns when to be called again. */
double script_player_poll(struct script_player *script_player, double seconds);
