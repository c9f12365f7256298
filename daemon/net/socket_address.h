/* Converts between a peer and the address that the system's socket calls take. */
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include "schema/peer.h"

union socket_address {
    struct sockaddr any;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
};

/* Returns the size of the address. */
socklen_t socket_address_of_peer(const struct peer *peer, union socket_address *address);

/* An IPv4 sender is IPv4 here even when an IPv6 socket heard it. Linux sends back to it as such. */
struct peer socket_address_to_peer(const union socket_address *address);
