/* The socket to the daemon: questions, answers and a subscription. */
#pragma once

#include "cli/usage.h"
#include "schema/filter.h"
#include "schema/message.h"
#include "schema/network.h"

struct link {
    int socket;
    struct peer daemon;
    char name[HOST_SIZE + PEER_TEXT_SIZE]; /* HOST:PORT as the user gave it */
    double timeout_s;
    double received_s; /* on the monotonic clock, like the next; 0 before the first message */
    double renewal_s;
    const struct filter *subscription; /* borrowed; NULL for none */
};

/* Takes a message from the daemon, and says whether it was the last one wanted. Its address is
 * printable ASCII, its numbers are finite and its texts are UTF-8, though they may hold controls.
 */
typedef bool link_reader(void *context, const struct message *message);

bool link_resolve(const char *host_and_port, struct peer *peer, struct error *error);

/* Opens the socket, and sends nothing. */
bool link_open(struct link *link, const struct invocation *invocation, struct error *error);
/* The same, and then pings until the daemon answers. */
bool link_connect(struct link *link, const struct invocation *invocation, struct error *error);
/* Also ends the subscription. */
void link_close(struct link *link);

void link_send(const struct link *link, const struct message *message);
/* A message with one string, or with nothing if `text` is NULL. */
void link_send_text(const struct link *link, const char *address, const char *text);

/* The subscription is kept up by `link_read`, and so outlives a restart of the daemon. */
void link_subscribe(struct link *link, const struct filter *filter);

/* Hands on messages until the reader has its last (true), or until the time is up or a signal
 * comes (false). */
bool link_read(struct link *link, double seconds, link_reader *reader, void *context);

/* Whether the daemon has missed its heartbeats. */
bool link_is_silent(const struct link *link);

/* Says that no answer came, and what to try; returns false. */
bool link_explain_silence(const struct link *link, struct error *error);

/* An argument whatever the sender put there: "" or 0 if it is missing or of the other kind. */
const char *text_at(const struct message *message, int index);
double number_at(const struct message *message, int index);

/* Whether this is the /done, or the /fail, of that command. A /fail fills in `error`. */
bool message_is_done(const struct message *message, const char *address);
bool message_is_fail(const struct message *message, const char *address, struct error *error);
