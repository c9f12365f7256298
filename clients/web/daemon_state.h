/* What the bridge knows of the daemon: whether it is there, its names, and the latest values. */
#pragma once

#include <jansson.h>

#include "net/daemon_client.h"
#include "schema/parameter.h"
#include "web/event_loop.h"
#include "web/health.h"

struct members {
    int counts[SCOPE_COUNT];
    char names[SCOPE_COUNT][MEMBERS_MAX][NAME_SIZE];
};

struct daemon_state {
    /* A subscription also hears the /done of other clients, so questions have their own socket. */
    struct daemon_client subscription, listing;
    struct event_source subscription_source, listing_source;
    struct members members, members_arriving;
    json_t *values; /* for each address, an array */
    struct daemon_health health;
    bool present, list_pending, resubscribed;
    int silent_s;

    /* Told of each value and event, and of each change to the address space. */
    message_sink *on_message;
    void (*on_change)(void *context);
    void *context;
};

/* The caller zeroes the state, and sets `on_message`, `on_change` and `context`.
 * `daemon_state_close` follows, whether or not this succeeds. */
bool daemon_state_open(struct daemon_state *state, int event_loop, const struct peer *daemon,
                       struct error *error);
void daemon_state_close(struct daemon_state *state);

/* Once a second. */
void daemon_state_poll(struct daemon_state *state);
