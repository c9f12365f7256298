/* UDP sockets that never block, for IPv4 and IPv6. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "base/error.h"
#include "schema/peer.h"

/* A socket bound to `local`, with a large receive buffer; port 0 takes any. Bound to ::, it takes
 * IPv4 as well. Returns -1 on failure, and leaves errno. */
int udp_listen(const struct peer *local, struct error *error);

/* A socket for sending to one destination, which may be a broadcast or a multicast address.
 * `interface` may be "". Returns -1 on failure. */
int udp_open_to(const struct peer *destination, int multicast_ttl, const char *interface,
                struct error *error);

bool udp_send(int socket, const struct peer *to, const void *bytes, size_t size);

/* The next datagram's size, or -1 when there is none. */
ssize_t udp_receive(int socket, void *bytes, size_t room, struct peer *from);

/* The port that a socket is bound to. */
int udp_port(int socket);

enum udp_lookup { LOOKUP_NUMERIC, LOOKUP_NAMES };

/* With LOOKUP_NAMES this can block for many seconds. A name with both kinds gives its IPv4 address,
 * as most OSC receivers listen on that alone. */
bool udp_resolve(const char *host, int port, enum udp_lookup lookup, struct peer *peer,
                 struct error *error);
