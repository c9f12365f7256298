/* One client of the daemon: a target, a subscription or the log. Main thread. */
#pragma once

#include "base/token_bucket.h"
#include "net/osc.h"
#include "schema/peer.h"
#include "schema/sent.h"
#include "send/log_writer.h"
#include "send/rewrite.h"

enum outlet_kind { OUTLET_TARGET, OUTLET_SUBSCRIPTION, OUTLET_LOG };

/* A message on its way to several outlets. It is encoded once, by the first that needs it so. */
struct letter {
    const struct message *message;
    const char *names;    /* of its arguments, as shaper_apply takes them */
    double seconds;       /* when it is due */
    bool bundled;         /* it may share a bundle; `outlet_flush` sends that */
    struct packet packet; /* starts with size 0 */
};

/* Chunks are kept, and remembered, by column and row modulo this. It exceeds the widest view. */
enum { CHUNK_GRID = 16 };

struct chunk_key {
    int epoch, column, row; /* epochs count from 1 */
};

struct outlet {
    enum outlet_kind kind;
    int member; /* of a target */
    struct filter filter;
    bool passes[SENT_COUNT], takes_mesh; /* the filter, worked out */

    /* Where it leads. */
    struct recorder *recorder;
    struct peer destination;
    int socket;
    bool owns_socket;
    struct shaper *shaper; /* borrowed; NULL for none */
    bool bundles;
    uint64_t drops;
    int error; /* errno of the last send */
    struct packet bundle;

    /* Thinning of streams. */
    double stream_interval_seconds, next_stream_seconds, stream_seconds;
    bool takes_this_frame;

    double lapse_seconds; /* of a subscription */

    /* What it is still owed of the opening state and the mesh, and how fast that may flow. */
    struct allowance pace;
    struct {
        bool owed;
        int slot, sticky, sphere;
        uint64_t last_birth;
    } opening;
    struct {
        uint64_t settled_revision;
        struct chunk_key sending, sent[CHUNK_GRID][CHUNK_GRID];
        int next_packet;
    } mesh;
};

/* NULL when memory is short. The caller fills in where it leads. */
struct outlet *outlet_new(enum outlet_kind kind, const struct filter *filter);
void outlet_free(struct outlet *outlet);

/* Whether anything of that message gets past both the filter and the shaper. */
bool outlet_takes(const struct outlet *outlet, enum sent_id id);

/* Whether the outlet takes the frame of streams that is due at that time. */
bool outlet_takes_frame(struct outlet *outlet, double seconds);

/* None of these asks the filter. */
void outlet_send(struct outlet *outlet, struct letter *letter);
void outlet_send_packet(struct outlet *outlet, const struct packet *packet, double seconds);
void outlet_flush(struct outlet *outlet);
