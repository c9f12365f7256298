/* Questions about the land, as /mesh/get: answered on the worker, and sent paced. Main thread. */
#pragma once

#include "control/replies.h"
#include "send/mesh_sender.h"

/* One more is refused. */
enum { TERRAIN_QUERIES_MAX = 100 };

struct terrain_queries {
    struct mesh_sender *mesh_sender; /* knows the land, and has the worker */
    struct replies *replies;
    int count;
    struct query *queries[TERRAIN_QUERIES_MAX]; /* in the order of asking */
};

void terrain_queries_init(struct terrain_queries *terrain_queries, struct mesh_sender *mesh_sender,
                          struct replies *replies);

void terrain_queries_ask(struct terrain_queries *terrain_queries, const struct command *command);

/* Sends as much as may go now. True while an answer waits only for its pace. */
bool terrain_queries_send(struct terrain_queries *terrain_queries);

/* After the worker has been freed. */
void terrain_queries_clear(struct terrain_queries *terrain_queries);
