/* One client of the daemon: a target, a subscription or the log. Main thread. */
#pragma once

#include "base/token_bucket.h"
#include "net/osc.h"
#include "schema/peer.h"
#include "schema/sent.h"
#include "send/log_writer.h"
#include "send/rewrite.h"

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
    struct rewrite *rewrite; /* borrowed; NULL for none */
    bool bundles;
    uint64_t drops;
    int error; /* errno of the last send */
    struct packet bundle;

    /* Thinning of streams. */
    double stream_interval_s, next_stream_s, stream_s;
    bool takes_this_frame;

    double lapse_s; /* of a subscription */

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
    } mesh;
};

/* NULL when memory is short. The caller fills in where it leads. */
struct destination *destination_new(enum destination_kind kind, const struct filter *filter);
void destination_free(struct destination *destination);

/* Whether anything of that message gets past both the filter and the rewrite. */
bool destination_takes(const struct destination *destination, enum sent_id id);

/* Whether the destination takes the frame of streams that is due at that time. */
bool destination_takes_frame(struct destination *destination, double seconds);

/* None of these asks the filter. */
void destination_send(struct destination *destination, struct outgoing_message *outgoing);
void destination_send_packet(struct destination *destination, const struct packet *packet,
                             double seconds);
void destination_flush(struct destination *destination);
