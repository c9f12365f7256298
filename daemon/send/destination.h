/* One client of the daemon: a target, a subscription or the log. Main thread. */
#pragma once

#include "base/token_bucket.h"
#include "net/osc.h"
#include "schema/peer.h"
#include "schema/sent.h"
#include "send/last_sent.h"
#include "send/log_writer.h"
#include "send/mesh_choices.h"
#include "send/rewrite.h"
#include "send/schedule.h"

enum destination_kind { DESTINATION_TARGET, DESTINATION_SUBSCRIPTION, DESTINATION_LOG };

/* A message on its way to several destinations. It is encoded once, by the first that needs it so.
 */
struct outgoing_message {
    const struct message *message;
    const char *names;    /* of its arguments, as rewrite_apply takes them */
    double seconds;       /* when it is due */
    bool bundled;         /* it may share a bundle; `destination_flush` sends that */
    struct packet packet; /* starts with size 0 */
};

/* Chunks are kept, and remembered, by column and row modulo this. It exceeds the widest view. */
enum { CHUNK_GRID = 16 };

struct chunk_key {
    int epoch, column, row; /* epochs count from 1 */
};

struct destination {
    enum destination_kind kind;
    int member; /* of a target */
    struct filter filter;
    bool passes[SENT_COUNT], takes_mesh; /* the filter, worked out */

    /* Where it leads. */
    struct log_writer *log_writer;
    struct peer peer;
    int socket;
    bool owns_socket;
    const struct rewrite *rewrite; /* borrowed, and shared by all that are alike; NULL for none */
    bool bundles;
    uint64_t drops;
    int error; /* errno of the last send */
    struct packet bundle;

    /* Thinning of streams. */
    double stream_interval_s, next_stream_s, stream_s;
    double update_cost_s;   /* the CPU time of sending it one update */
    double fair_interval_s; /* under overload, what keeps it to its share; otherwise 0 */
    bool takes_this_frame, is_owed_update;
    struct last_sent *last_sent; /* owned; NULL unless it is sent only what has changed */

    /* Of a subscription. What was scheduled before it changed its group goes by the former. */
    double lapse_s;
    int offset_ms, group, former_group;
    uint32_t regrouping;
    struct mesh_choices mesh_choices;

    /* What it is still owed of the initial sync and the mesh, and how fast that may flow. */
    struct token_bucket pace;
    struct {
        bool owed;
        int slot, sticky, sphere;
        uint64_t last_birth;
    } initial_sync;
    struct {
        uint64_t settled_revision;
        struct chunk_key sending, sent[CHUNK_GRID][CHUNK_GRID];
        int next_packet;
        int view; /* what the mesh sender last took it to be */
    } mesh;
};

/* NULL when memory is short. The caller fills in where it leads. */
struct destination *destination_new(enum destination_kind kind, const struct filter *filter);
void destination_free(struct destination *destination);

/* Whether anything of that message gets past both the filter and the rewrite. */
bool destination_takes(const struct destination *destination, enum sent_id id);

/* Whether an event gets past the filter. */
bool destination_passes(const struct destination *destination, const struct event *event);
bool destination_is_among(const struct destination *destination, struct recipients recipients);

/* One that is sent only what has changed gets the whole of the next update. */
void destination_forget_sent(struct destination *destination);

/* Whether the destination takes the frame of streams that is due at that time. */
bool destination_takes_frame(struct destination *destination, double seconds);

/* None of these asks the filter. */
void destination_send(struct destination *destination, struct outgoing_message *outgoing);
void destination_send_packet(struct destination *destination, const struct packet *packet,
                             double seconds);
void destination_flush(struct destination *destination);
