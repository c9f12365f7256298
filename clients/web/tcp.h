/* The TCP socket. It is ours because libwebsockets, given one address, may listen on all. */
#pragma once

#include "base/error.h"
#include "schema/peer.h"

/* A client that takes nothing for so long is hung up on. */
enum { STALL_MAX_S = 20 };

/* Both return a descriptor, or -1 and leave errno. Bound to ::, it takes IPv4 as well. */
int tcp_listen(const struct peer *bound, struct error *error);
int tcp_accept(int listening_socket);

/* Who is at the other end of a connection; PEER_NOBODY if it has gone. */
struct peer tcp_peer(int connection);
