#include "web/tcp.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "net/socket_address.h"
#include "schema/network.h"

/* The kernel holds little that is unsent, so that a slow client's queue stays where stale frames
 * can be left out of it. */
enum { UNSENT_BYTES_MAX = 16384 };

static void set_option(int descriptor, int level, int option, int value)
{
    setsockopt(descriptor, level, option, &value, sizeof value);
}

static bool bind_to(int descriptor, const struct peer *bound)
{
    union socket_address address;
    const socklen_t size = socket_address_of_peer(bound, &address);
    set_option(descriptor, SOL_SOCKET, SO_REUSEADDR, 1);
    if (bound->kind == PEER_IPV6)
        set_option(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    return bind(descriptor, &address.any, size) == 0;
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
    errno = error_code;
    return -1;
}

int tcp_accept(int listening_socket)
{
    const int connection = accept4(listening_socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (connection >= 0) {
        set_option(connection, IPPROTO_TCP, TCP_NODELAY, 1);
        set_option(connection, IPPROTO_TCP, TCP_NOTSENT_LOWAT, UNSENT_BYTES_MAX);
    }
    return connection;
}

struct peer tcp_peer(int connection)
{
    union socket_address address = {.ipv6 = {0}};
    socklen_t size = sizeof address;
    if (getpeername(connection, &address.any, &size) != 0)
        return (struct peer){.kind = PEER_NOBODY};
    return socket_address_to_peer(&address);
}
