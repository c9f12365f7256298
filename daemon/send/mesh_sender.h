/* Has the chunks round the camera built on a worker, and sends each destination that takes the mesh
 * those that it lacks: nearest first, and paced. Main thread. */
#pragma once

#include "base/worker.h"
#include "send/packet_list.h"
#include "send/router.h"
#include "terrain/survey.h"

struct mesh_sender {
    struct job job; /* one chunk is built at a time */
    struct worker *worker;
    struct survey survey; /* the world as it is */
    bool knows_camera, land_stale;
    int widest_view;        /* of all destinations, and so how far chunks are kept */
    uint64_t revision;      /* changes with the set of chunks in view */
    uint64_t tidy_revision; /* when distant chunks were last let go */

    struct kept_chunk {
        struct chunk_key key;
        struct packet_list packet_list;
    } kept[CHUNK_GRID][CHUNK_GRID];

    bool building;
    struct survey built_survey;
    struct kept_chunk built;
};

/* On zeroed storage. The worker is freed before the chunks are cleared. */
void mesh_sender_init(struct mesh_sender *mesh_sender, struct worker *worker,
                      const struct settings *settings);
void mesh_sender_clear(struct mesh_sender *mesh_sender);

/* Follows the camera and the height scale through the engine's streams. */
void mesh_sender_note(struct mesh_sender *mesh_sender, const struct event *event);

/* The world as it is now. Set `land_stale` at a reload, and when a parameter that rebuilds the mesh
 * changes. */
const struct survey *mesh_sender_survey(struct mesh_sender *mesh_sender,
                                        const struct settings *settings);

/* Sends as much as may go now. True while a destination waits only for its pace. */
bool mesh_sender_send(struct mesh_sender *mesh_sender, struct router *router);
