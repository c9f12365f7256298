/* Has the chunks round the camera built on a worker, and sends each outlet that takes the mesh
 * those that it lacks: nearest first, and paced. Main thread. */
#pragma once

#include "base/worker.h"
#include "send/packet_list.h"
#include "send/router.h"
#include "terrain/survey.h"

struct chunks {
    struct job job; /* one chunk is built at a time */
    struct worker *worker;
    struct survey survey; /* the world as it is */
    bool knows_camera, land_stale;
    int view;
    uint64_t revision;      /* changes with the set of chunks in view */
    uint64_t tidy_revision; /* when distant chunks were last let go */

    struct kept_chunk {
        struct chunk_key key;
        struct batch batch;
    } kept[CHUNK_GRID][CHUNK_GRID];

    bool building;
    struct survey built_survey;
    struct kept_chunk built;
};

/* On zeroed storage. The worker is freed before the chunks are cleared. */
void chunks_init(struct chunks *chunks, struct worker *worker, const struct settings *settings);
void chunks_clear(struct chunks *chunks);

/* Follows the camera and the height scale through the engine's streams. */
void chunks_note(struct chunks *chunks, const struct event *event);

/* The world as it is now. Set `land_stale` whenever the settings change. */
const struct survey *chunks_survey(struct chunks *chunks, const struct settings *settings);

/* Sends as much as may go now. True while an outlet waits only for its pace. */
bool chunks_send(struct chunks *chunks, struct post *post);
