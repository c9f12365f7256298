#include "net/loopback.h"

#include <errno.h>
#include <unistd.h>

#include "base/log.h"
#include "schema/network.h"

struct second_loopback second_loopback_open(const struct peer *bound, listen_function *listen_at)
{
    const struct second_loopback none = {.kind = PEER_NOBODY, .socket = -1};
    const struct peer other = peer_other_loopback(bound);
    struct error ignored;
    if (other.kind == PEER_NOBODY)
        return none;
    const int socket = listen_at(&other, &ignored);
    if (socket >= 0)
        return (struct second_loopback){.kind = other.kind, .socket = socket};
    if (errno == EADDRINUSE) {
        char where[PEER_TEXT_SIZE];
        peer_format(&other, where);
        log_print(LOG_LEVEL_WARNING,
                  "another program listens on %s, and may get what is sent to localhost; stop it, "
                  "or choose another --port",
                  where);
    }
    return none;
}

void second_loopback_close(const struct second_loopback *second)
{
    if (second->kind != PEER_NOBODY)
        close(second->socket);
}

int second_loopback_socket_for(const struct second_loopback *second, int first,
                               const struct peer *peer)
{
    return peer->kind == second->kind ? second->socket : first;
}
