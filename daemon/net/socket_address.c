#include "net/socket_address.h"

#include <string.h>

enum { IPV4_BYTES = 4, MAPPED_IPV4_OFFSET = 12 };

socklen_t socket_address_of_peer(const struct peer *peer, union socket_address *address)
{
    if (peer->kind == PEER_IPV4) {
        address->ipv4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(peer->port)};
        memcpy(&address->ipv4.sin_addr, peer->host, IPV4_BYTES);
        return sizeof address->ipv4;
    }
    address->ipv6 = (struct sockaddr_in6){
        .sin6_family = AF_INET6, .sin6_port = htons(peer->port), .sin6_scope_id = peer->interface};
    memcpy(&address->ipv6.sin6_addr, peer->host, sizeof peer->host);
    return sizeof address->ipv6;
}

struct peer socket_address_to_peer(const union socket_address *address)
{
    struct peer peer = {.kind = PEER_IPV4};
    if (address->any.sa_family == AF_INET) {
        peer.port = ntohs(address->ipv4.sin_port);
        memcpy(peer.host, &address->ipv4.sin_addr, IPV4_BYTES);
        return peer;
    }
    peer.port = ntohs(address->ipv6.sin6_port);
    if (IN6_IS_ADDR_V4MAPPED(&address->ipv6.sin6_addr)) {
        memcpy(peer.host, address->ipv6.sin6_addr.s6_addr + MAPPED_IPV4_OFFSET, IPV4_BYTES);
        return peer;
    }
    peer.kind = PEER_IPV6;
    peer.interface = address->ipv6.sin6_scope_id;
    memcpy(peer.host, &address->ipv6.sin6_addr, sizeof peer.host);
    return peer;
}
