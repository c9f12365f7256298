/* A UDP socket to the daemon, and the subscription that it may hold. */
#pragma once

#include "net/osc.h"
#include "schema/filter.h"
#include "schema/peer.h"
#include "web/event_loop.h"

typedef void packet_sink(void *context, const struct packet *packet);

struct line {
    struct watch watch;
    struct peer daemon;
    struct filter filter; /* with no prefix, there is no subscription */
    packet_sink *sink;
    void *context;
};

bool line_open(struct line *line, int event_loop, const struct peer *daemon, packet_sink *sink,
               void *context, struct error *error);

/* Also ends the subscription. A zeroed line counts as closed. */
void line_close(struct line *line);

/* False if the message does not fit a datagram. */
bool line_send(const struct line *line, const struct message *message);

/* False, with nothing changed, if the prefixes do not fit a datagram. */
bool line_subscribe(struct line *line, const struct filter *filter);

/* Once a second. It costs a running daemon nothing, and one that has restarted sends its state. */
void line_renew(const struct line *line);
