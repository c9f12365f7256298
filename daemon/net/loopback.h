/* A server's second socket, on the loopback address that its first one does not hear. */
#pragma once

#include "base/error.h"
#include "schema/peer.h"

struct second_loopback {
    enum peer_kind kind; /* of the peers that it serves; PEER_NOBODY if there is no such socket */
    int socket;
};

/* Returns a descriptor, or -1 and leaves errno. */
typedef int listen_function(const struct peer *local, struct error *error);

/* Opens it beside a socket at `bound`. A machine may have no IPv6, so a failure is no error, and
 * the socket is then -1. */
struct second_loopback second_loopback_open(const struct peer *bound, listen_function *listen_at);
void second_loopback_close(const struct second_loopback *second);

/* The socket that answers a peer: this one, or else `first`. */
int second_loopback_socket_for(const struct second_loopback *second, int first,
                               const struct peer *peer);
