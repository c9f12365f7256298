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

enum { UDP_RUNS_MAX = 512, UDP_RUN_DATAGRAMS_MAX = 64, UDP_RUN_BYTES_MAX = 65507 };

/* Datagrams laid end to end, all of one size but for the last, which may be smaller. */
struct udp_run {
    const uint8_t *bytes;
    size_t size, datagram_size;
};

/* Sends them in order, and gives up at the first that cannot go. Returns how many datagrams were
 * lost so, with errno or 0 in `error_code`. */
int udp_send_runs(int socket, const struct peer *to, const struct udp_run *runs, int count,
                  int *error_code);

/* The next datagram's size, or -1 when there is none. */
ssize_t udp_receive(int socket, void *bytes, size_t room, struct peer *from);

/* The port that a socket is bound to. */
int udp_port(int socket);

enum udp_lookup { LOOKUP_NUMERIC, LOOKUP_NAMES };

/* With LOOKUP_NAMES this can block for many seconds. A name with both kinds gives its IPv4 address,
 * as most OSC receivers listen on that alone. */
bool udp_resolve(const char *host, int port, enum udp_lookup lookup, struct peer *peer,
                 struct error *error);
