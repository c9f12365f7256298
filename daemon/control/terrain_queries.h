/* Questions about the land, as /mesh/get: answered on the worker, and sent paced. Main thread. */
#pragma once

#include "send/router.h"

/* One more is refused. */
enum { TERRAIN_QUERIES_MAX = 100 };

struct server;

struct terrain_queries {
    int count;
    struct query *queries[TERRAIN_QUERIES_MAX]; /* in the order of asking */
};

void terrain_queries_ask(struct server *server, const struct command *command);

/* Sends as much as may go now. True while an answer waits only for its pace. */
bool terrain_queries_send(struct terrain_queries *terrain_queries, struct router *router);

/* After the worker has been freed. */
void terrain_queries_clear(struct terrain_queries *terrain_queries);
