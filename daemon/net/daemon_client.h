/* A client's UDP socket to the daemon, and the subscription that it may hold. It belongs to one
 * thread. A program either waits in `daemon_client_read`, or has an event loop of its own that
 * calls `daemon_client_drain` and `daemon_client_renew`. */
#pragma once

#include "net/osc.h"
#include "schema/filter.h"
#include "schema/network.h"

/* Zeroed, it counts as closed. Times are on the monotonic clock. */
struct daemon_client {
    bool is_open;
    int socket;
    struct peer peer;
    char name[HOST_SIZE + PEER_TEXT_SIZE]; /* HOST:PORT, for messages to the user */
    struct filter subscription;            /* with no prefix, there is none */
    double received_s;                     /* of the last datagram read; 0 before the first */
    double next_renewal_s;
};

/* Opens the socket, and sends nothing. */
bool daemon_client_open(struct daemon_client *client, const struct peer *daemon,
                        struct error *error);
/* Also ends the subscription. The name stays. */
void daemon_client_close(struct daemon_client *client);

/* False if the message does not fit a datagram. */
bool daemon_client_send(const struct daemon_client *client, const struct message *message);
/* A message with one string, or with nothing if `text` is NULL. */
void daemon_client_send_text(const struct daemon_client *client, const char *address,
                             const char *text);

/* Whether a subscription to these prefixes fits a datagram. */
bool daemon_client_filter_fits(const struct filter *filter);
/* Replaces the subscription; a filter with no prefix ends it. The filter must fit. */
void daemon_client_subscribe(struct daemon_client *client, const struct filter *filter);
/* Once a second. It costs a running daemon nothing, and one that has restarted sends its state. */
void daemon_client_renew(const struct daemon_client *client);

typedef void packet_sink(void *context, const struct packet *packet);

/* Hands on the waiting packets that came from the daemon's host, undecoded. It does not wait. */
void daemon_client_drain(const struct daemon_client *client, packet_sink *sink, void *context);

/* Takes a message, and says whether it was the last one wanted. Its address is printable ASCII, its
 * numbers are finite and its texts are UTF-8, though they may hold control characters. */
typedef bool message_reader(void *context, const struct message *message);

/* Hands on messages until the reader has its last (true), or until the time is up or a signal
 * comes (false). Meanwhile it renews the subscription, which so outlives a restart of the daemon.
 */
bool daemon_client_read(struct daemon_client *client, double timeout_s, message_reader *reader,
                        void *context);

/* Whether `daemon_client_read` has missed the daemon's heartbeats. */
bool daemon_client_is_silent(const struct daemon_client *client);
