/* Sends each message to the destinations that want it, when it is due for each. Main thread. */
#pragma once

#include "messages/announce.h"
#include "messages/latency.h"
#include "net/loopback.h"
#include "schema/demand.h"
#include "send/destination.h"
#include "send/retained.h"
#include "send/schedule.h"
#include "send/server_time.h"
#include "send/stream_sender.h"

/* One more /subscribe is refused. */
enum { SUBSCRIPTIONS_MAX = 128, DESTINATIONS_MAX = TARGETS_MAX + SUBSCRIPTIONS_MAX + 1 };

struct router {
    const struct settings *settings;
    int socket; /* the control socket, for subscribers on loopback; -1 in a render */
    struct second_loopback second_loopback; /* beside the control socket; borrowed */
    const struct server_time *time;
    int count;
    struct destination *destinations[DESTINATIONS_MAX];
    struct destination *log;
    struct demand demand; /* of all destinations together */
    uint32_t regroupings; /* how often a subscriber has changed its offset group */
    struct schedule *schedule;

    /* How long after its frame our own sound is heard, and the music. */
    double sound_delay_s, music_delay_s;
    double delays_at_s; /* the time line when they were last worked out */

    struct stream_sender streams;
    struct batch rewritten; /* the event in hand, as the last destination with a rewrite got it */
    int trickled;           /* datagrams since `router_release` */
    struct retained retained;

    /* Changes whose echo waits, because they came faster than any client could use them. */
    struct token_bucket echoes;
    bool echoes_owed, echo_owed[SLOT_COUNT];
    int next_echo;
};

/* On zeroed storage. The settings and the time outlive the router. */
bool router_init(struct router *router, const struct settings *settings,
                 const struct server_time *time, int socket);
void router_clear(struct router *router);

/* The router takes over a destination, and owes it the initial sync. There is always room for a
 * target and the log. Removing frees it, and moves the last destination to its index. */
void router_add(struct router *router, struct destination *destination);
void router_remove(struct router *router, struct destination *destination);

/* Works out `demand` anew, after a destination's rewrite or offset has changed. */
void router_note_demand(struct router *router);

/* Messages are held for the latency from here on. When it falls they catch up gradually, so that
 * none overtakes another. */
void router_follow_latency(struct router *router, const struct latency *latency);

/* Holds a message from the engine until it is due. */
void router_schedule(struct router *router, const struct event *event);

/* Sends the events that are due before a frame, in order, and writes the log. What comes in bulk,
 * spheres and streams, is left to the two below, so that it never holds up a beat. */
void router_release(struct router *router, int64_t before_frame);

/* Each sends a little of what is due before a frame, and is false if there was nothing. */
bool router_step_spheres(struct router *router, int64_t before_frame);
bool router_step_streams(struct router *router, int64_t before_frame);

/* When an event is next due, a sphere's included; INT64_MAX for never. */
int64_t router_next_event_frame(const struct router *router);

/* Sends all that waits, as before a change of rate. */
void router_release_all(struct router *router);

/* Messages of streams that found no room or went stale. */
uint64_t router_stream_drops(const struct router *router);

/* Sends an event to every destination that wants it, now. */
void router_broadcast(struct router *router, const struct event *event);

/* Tells all that a parameter has changed. `router_send_owed_echoes` sends those that had to wait.
 */
void router_echo(struct router *router, int slot);
void router_send_owed_echoes(struct router *router);

/* For those who send to one destination at a time. Both ask its filter, and say if it passed. */
bool router_send_event(struct router *router, struct destination *destination,
                       const struct event *event);
bool router_send_value(struct router *router, struct destination *destination, int slot);

/* Takes a token for one more datagram of what a client is owed, at /mesh/rate or at a lower rate
 * that it has chosen (0 for none). All clients together get only a few between two calls of
 * `router_release`. */
bool router_may_trickle(struct router *router, struct token_bucket *pace, int chosen_hz);

/* Whether those few are used up, so that more could go at once. */
bool router_trickle_is_cut_short(const struct router *router);
