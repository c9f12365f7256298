#include "web/tcp.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "schema/network.h"

/* The kernel holds little that is unsent, so that a slow client's queue stays where stale frames
 * can be left out of it. */
enum { UNSENT_BYTES_MAX = 16384, MAPPED_IPV4_OFFSET = 12 };

static void set_option(int descriptor, int level, int option, int value)
{
    setsockopt(descriptor, level, option, &value, sizeof value);
}

static bool bind_to(int descriptor, const struct peer *bound)
{
    struct sockaddr_in ipv4 = {.sin_family = AF_INET, .sin_port = htons(bound->port)};
    struct sockaddr_in6 ipv6 = {.sin6_family = AF_INET6, .sin6_port = htons(bound->port)};
    memcpy(&ipv4.sin_addr, bound->host, sizeof ipv4.sin_addr);
    memcpy(&ipv6.sin6_addr, bound->host, sizeof ipv6.sin6_addr);
    set_option(descriptor, SOL_SOCKET, SO_REUSEADDR, 1);
    if (bound->kind == PEER_IPV4)
        return bind(descriptor, (struct sockaddr *)&ipv4, sizeof ipv4) == 0;
    set_option(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    return bind(descriptor, (struct sockaddr *)&ipv6, sizeof ipv6) == 0;
}

int tcp_listen(const struct peer *bound, struct error *error)
{
    const int descriptor = socket(bound->kind == PEER_IPV4 ? AF_INET : AF_INET6,
                                  SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor >= 0 && bind_to(descriptor, bound) && listen(descriptor, SOMAXCONN) == 0)
        return descriptor;
    const int error_code = errno;
    char where[PEER_TEXT_SIZE];
    peer_format(bound, where);
    error_set(error, "cannot listen on TCP %s: %s; %s", where, strerror(error_code),
              error_code == EADDRINUSE || error_code == EACCES
                  ? "choose another --port"
                  : "--bind needs an address of this machine, or 0.0.0.0");
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

int tcp_accept(int listener)
{
    const int connection = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (connection >= 0) {
        set_option(connection, IPPROTO_TCP, TCP_NODELAY, 1);
        set_option(connection, IPPROTO_TCP, TCP_NOTSENT_LOWAT, UNSENT_BYTES_MAX);
    }
    return connection;
}

struct peer tcp_peer(int connection)
{
    union {
        struct sockaddr any;
        struct sockaddr_in ipv4;
        struct sockaddr_in6 ipv6;
    } address = {.ipv6 = {0}};
    socklen_t size = sizeof address;
    struct peer peer = {.kind = PEER_NOBODY};
    if (getpeername(connection, &address.any, &size) != 0)
        return peer;
    const bool is_ipv4 = address.any.sa_family == AF_INET;
    const uint8_t *ipv6 = address.ipv6.sin6_addr.s6_addr;
    peer.kind = is_ipv4 || IN6_IS_ADDR_V4MAPPED(&address.ipv6.sin6_addr) ? PEER_IPV4 : PEER_IPV6;
    peer.port = ntohs(is_ipv4 ? address.ipv4.sin_port : address.ipv6.sin6_port);
    if (is_ipv4)
        memcpy(peer.host, &address.ipv4.sin_addr, sizeof address.ipv4.sin_addr);
    else if (peer.kind == PEER_IPV4)
        memcpy(peer.host, ipv6 + MAPPED_IPV4_OFFSET, sizeof address.ipv4.sin_addr);
    else
        memcpy(peer.host, ipv6, sizeof peer.host);
    return peer;
}
