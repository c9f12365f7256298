#include "cli/connect.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/monotonic.h"
#include "net/udp.h"
#include "schema/parameter.h"

#define PING_INTERVAL_S 0.2

bool connect_resolve(const char *host_and_port, struct peer *peer, struct error *error)
{
    char host[HOST_SIZE];
    int port;
    return host_port_parse(host_and_port, host, &port, error) &&
           udp_resolve(host, port, LOOKUP_NAMES, peer, error);
}

bool connect_open(struct daemon_client *client, const struct invocation *invocation,
                  struct error *error)
{
    const char *option = invocation->texts[OPTION_DAEMON];
    const char *given = option ? option : getenv("TERRASONG_DAEMON");
    char name[sizeof client->name];
    struct peer daemon;
    if (given && *given)
        snprintf(name, sizeof name, "%s", given);
    else
        snprintf(name, sizeof name, "%s:%g", parameter_of_slot(PARAM_OSC_BIND)->initial_text,
                 parameter_of_slot(PARAM_OSC_PORT)->initial);
    if (!connect_resolve(name, &daemon, error))
        return error_locate(error, option ? "--daemon" : "TERRASONG_DAEMON");
    if (!daemon_client_open(client, &daemon, error))
        return false;
    memcpy(client->name, name, sizeof name);
    return true;
}

static bool read_pong(void *context, const struct message *message)
{
    (void)context;
    return strcmp(message->address, "/pong") == 0;
}

bool connect_and_ping(struct daemon_client *client, const struct invocation *invocation,
                      struct error *error)
{
    if (!connect_open(client, invocation, error))
        return false;
    double left_s = invocation->numbers[OPTION_TIMEOUT];
    const double end_s = monotonic_seconds() + left_s;
    while (left_s > 0) {
        daemon_client_send_text(client, "/ping", NULL);
        if (daemon_client_read(client, fmin(left_s, PING_INTERVAL_S), read_pong, NULL))
            return true;
        left_s = end_s - monotonic_seconds();
    }
    daemon_client_close(client);
    return connect_explain_silence(client, error);
}

bool connect_explain_silence(const struct daemon_client *client, struct error *error)
{
    if (client->received_s > 0)
        return error_set(error, "the daemon at %s has stopped answering; see its messages",
                         client->name);
    return error_set(error, "no daemon answers at %s; %s", client->name,
                     peer_is_loopback(&client->peer)
                         ? "start terrasongd, or say where it is with --daemon HOST:PORT"
                         : "it must run there, with bind set and this host in allow_control or "
                           "allow_view, in [osc]");
}
