/* The one judge of what is wrong with a running daemon. Every client shows what it finds. A row of
 * the table in warnings.c has a key, a check and a remedy. Main thread. */
#pragma once

#include "control/server.h"

/* Fills in `server->health.warnings`. Call it at least once a second, so that it sees when a
 * counter rises and the input falls silent. */
void warnings_update(struct server *server);

/* The automatic state has just been loaded: names the keys of the config that it overrode. */
void warnings_note_resume(struct server *server);
