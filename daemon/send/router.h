/* Sends each message to the destinations that want it, when it is due for each. Main thread. */
#pragma once

#include "messages/announce.h"
#include "schema/demand.h"
#include "send/destination.h"
#include "send/retained.h"
#include "send/schedule.h"

/* One more /subscribe is refused. */
enum { SUBSCRIPTIONS_MAX = 128, DESTINATIONS_MAX = TARGETS_MAX + SUBSCRIPTIONS_MAX + 1 };

struct router {
    const struct settings *settings;
    int socket; /* the control socket, for replies; -1 in a render */
    int rate_hz;
    int64_t frame;   /* the present, on the engine's time line */
    double steady_s; /* for limits and lapses; unlike `frame` it goes on while JACK is away */
    int count;
    struct destination *destinations[DESTINATIONS_MAX];
    struct destination *log;
    struct demand demand; /* of all destinations together */
    struct schedule *schedule;
    uint64_t reply_drops;
    struct retained retained;

    /* Changes whose echo waits, because they came faster than any client could use them. */
    struct token_bucket echoes;
    bool echoes_owed, echo_owed[SLOT_COUNT];
    int next_echo;
};

bool router_init(struct router *router, const struct settings *settings, int socket, int rate_hz);
void router_clear(struct router *router);

static inline double router_seconds(const struct router *router)
{
    return (double)router->frame / router->rate_hz;
}

/* The post takes over a destination, and owes it the opening state. There is always room for a
 * target and the log. Removing frees it, and moves the last destination into its place. */
void router_add(struct router *router, struct destination *destination);
void router_remove(struct router *router, struct destination *destination);

/* Works out `demand` anew, after a destination's rewrite has changed. */
void router_note_demand(struct router *router);

/* Holds a message from the engine until it is due. */
void router_schedule(struct router *router, const struct event *event);

/* Sends what is due before a frame. */
void router_release(struct router *router, int64_t before_frame);

/* Sends an event to every destination that wants it, now. */
void router_broadcast(struct router *router, const struct event *event);

/* Tells all that a parameter has changed. `router_send_owed_echoes` sends those that had to wait.
 */
void router_echo(struct router *router, int slot);
void router_send_owed_echoes(struct router *router);

/* To one peer. */
void router_reply(struct router *router, const struct peer *peer, const struct message *message);
void router_reply_event(struct router *router, const struct peer *peer, const struct event *event);

/* A /done or /fail: to the peer, and to the log and the other destinations on the peer's host. */
void router_verdict(struct router *router, const struct peer *peer, const struct event *event);

/* For those who send to one destination at a time. Both ask its filter, and say if it passed. */
bool router_send_event(struct router *router, struct destination *destination,
                       const struct event *event);
bool router_send_value(struct router *router, struct destination *destination, int slot);

/* Takes the token bucket for one more datagram of what a client is owed, at /mesh/rate. */
bool router_may_trickle(struct router *router, struct token_bucket *pace);
