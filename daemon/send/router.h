/* Sends each message to the outlets that want it, when it is due for each. Main thread. */
#pragma once

#include "messages/announce.h"
#include "schema/demand.h"
#include "send/destination.h"
#include "send/retained.h"
#include "send/schedule.h"

/* One more /subscribe is refused. */
enum { SUBSCRIPTIONS_MAX = 128, OUTLETS_MAX = TARGETS_MAX + SUBSCRIPTIONS_MAX + 1 };

struct post {
    const struct settings *settings;
    int socket; /* the control socket, for replies; -1 in a render */
    int rate_hz;
    int64_t frame;         /* the present, on the engine's time line */
    double steady_seconds; /* for limits and lapses; unlike `frame` it goes on while JACK is away */
    int count;
    struct outlet *outlets[OUTLETS_MAX];
    struct outlet *log;
    struct demand demand; /* of all outlets together */
    struct schedule *schedule;
    uint64_t reply_drops;
    struct present present;

    /* Changes whose echo waits, because they came faster than any client could use them. */
    struct allowance echoes;
    bool echoes_owed, echo_owed[SLOT_COUNT];
    int next_echo;
};

bool post_init(struct post *post, const struct settings *settings, int socket, int rate_hz);
void post_clear(struct post *post);

static inline double post_seconds(const struct post *post)
{
    return (double)post->frame / post->rate_hz;
}

/* The post takes over an outlet, and owes it the opening state. There is always room for a target
 * and the log. Removing frees it, and moves the last outlet into its place. */
void post_add(struct post *post, struct outlet *outlet);
void post_remove(struct post *post, struct outlet *outlet);

/* Works out `demand` anew, after an outlet's shaper has changed. */
void post_note_demand(struct post *post);

/* Holds a message from the engine until it is due. */
void post_schedule(struct post *post, const struct event *event);

/* Sends what is due before a frame. */
void post_release(struct post *post, int64_t before_frame);

/* Sends an event to every outlet that wants it, now. */
void post_broadcast(struct post *post, const struct event *event);

/* Tells all that a parameter has changed. `post_pay_echoes` sends those that had to wait. */
void post_echo(struct post *post, int slot);
void post_pay_echoes(struct post *post);

/* To one peer. */
void post_reply(struct post *post, const struct peer *peer, const struct message *message);
void post_reply_event(struct post *post, const struct peer *peer, const struct event *event);

/* A /done or /fail: to the peer, and to the log and the other outlets on the peer's host. */
void post_verdict(struct post *post, const struct peer *peer, const struct event *event);

/* For those who send to one outlet at a time. Both ask its filter, and say if it passed. */
bool post_send_event(struct post *post, struct outlet *outlet, const struct event *event);
bool post_send_value(struct post *post, struct outlet *outlet, int slot);

/* Takes the allowance for one more datagram of what a client is owed, at /mesh/rate. */
bool post_may_trickle(struct post *post, struct allowance *pace);
