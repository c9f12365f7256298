/* Hosts as text, and lists of who is allowed in. Nothing here touches a socket. */
#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "schema/peer.h"

enum { ALLOW_ENTRIES_MAX = 64, HOST_SIZE = 256, PEER_TEXT_SIZE = 64 };

struct allow_list {
    int count;
    struct {
        struct peer network;
        int prefix_bits;
    } entries[ALLOW_ENTRIES_MAX];
};

/* Reads addresses and ADDRESS/BITS networks, with commas or spaces between. */
bool allow_list_parse(struct allow_list *list, const char *text, struct error *error);
bool allow_list_has(const struct allow_list *list, const struct peer *peer);

/* Reads a numeric IPv4 or IPv6 address; the port is left 0. */
bool peer_parse(struct peer *peer, const char *text);
bool peer_is_loopback(const struct peer *peer);
/* "localhost" is 127.0.0.1 to some clients and ::1 to others. This is the one of them that a socket
 * bound there misses while it hears the other; PEER_NOBODY if it hears both or neither. */
struct peer peer_other_loopback(const struct peer *bound);
bool peer_same_host(const struct peer *a, const struct peer *b);
bool peer_same(const struct peer *a, const struct peer *b);
/* "HOST:PORT", with brackets round an IPv6 host. */
void peer_format(const struct peer *peer, char text[PEER_TEXT_SIZE]);

/* Splits "HOST:PORT" or "[IPV6]:PORT". */
bool host_port_parse(const char *text, char host[HOST_SIZE], int *port, struct error *error);
