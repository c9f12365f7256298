#include "web/discovery.h"

#include <stdbool.h>
#include <stdlib.h>

#include "base/log.h"

#ifdef HAVE_AVAHI

#include <avahi-client/client.h>
#include <avahi-client/publish.h>
#include <avahi-common/alternative.h>
#include <avahi-common/error.h>
#include <avahi-common/malloc.h>
#include <avahi-common/thread-watch.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <string.h>

struct discovery {
    AvahiThreadedPoll *poll;
    AvahiClient *client;
    AvahiEntryGroup *group; /* belongs to the client */
    AvahiIfIndex interface;
    AvahiProtocol protocol;
    char *name;
    uint16_t port;
};

static void warn(int error)
{
    log_print(LOG_LEVEL_WARNING, "Avahi does not advertise the bridge: %s", avahi_strerror(error));
}

static void choose_another_name(struct discovery *discovery)
{
    char *another = avahi_alternative_service_name(discovery->name);
    avahi_free(discovery->name);
    discovery->name = another;
}

static void publish(struct discovery *discovery, AvahiEntryGroup *group)
{
    int error;
    avahi_entry_group_reset(group);
    while ((error = avahi_entry_group_add_service(group, discovery->interface, discovery->protocol,
                                                  0, discovery->name, "_oscjson._tcp", NULL, NULL,
                                                  discovery->port, NULL)) == AVAHI_ERR_COLLISION)
        choose_another_name(discovery);
    if (error || (error = avahi_entry_group_commit(group)))
        warn(error);
}

static void follow_group(AvahiEntryGroup *group, AvahiEntryGroupState state, void *context)
{
    struct discovery *discovery = context;
    if (state == AVAHI_ENTRY_GROUP_ESTABLISHED) {
        log_print(LOG_LEVEL_INFO, "advertised as \"%s\"", discovery->name);
    } else if (state == AVAHI_ENTRY_GROUP_COLLISION) {
        choose_another_name(discovery);
        publish(discovery, group);
    }
}

static bool join(struct discovery *discovery);

/* The first call comes from within avahi_client_new, before `discovery->client` is set. */
static void follow_client(AvahiClient *client, AvahiClientState state, void *context)
{
    struct discovery *discovery = context;
    if (state == AVAHI_CLIENT_S_RUNNING) {
        if (!discovery->group)
            discovery->group = avahi_entry_group_new(client, follow_group, discovery);
        if (discovery->group)
            publish(discovery, discovery->group);
    } else if (state == AVAHI_CLIENT_CONNECTING) {
        log_print(LOG_LEVEL_INFO, "the bridge will be advertised once avahi-daemon runs");
    } else if (state == AVAHI_CLIENT_FAILURE && discovery->client) {
        avahi_client_free(client);
        discovery->client = NULL;
        discovery->group = NULL;
        join(discovery);
    } else if (state != AVAHI_CLIENT_FAILURE && discovery->group) {
        avahi_entry_group_reset(discovery->group); /* The machine is taking a new name. */
    }
}

static bool join(struct discovery *discovery)
{
    int error;
    discovery->client = avahi_client_new(avahi_threaded_poll_get(discovery->poll),
                                         AVAHI_CLIENT_NO_FAIL, follow_client, discovery, &error);
    if (!discovery->client)
        warn(error);
    return discovery->client;
}

static bool has_address(const struct sockaddr *address, const struct peer *peer)
{
    if (!address || address->sa_family != (peer->kind == PEER_IPV4 ? AF_INET : AF_INET6))
        return false;
    const struct sockaddr_in *ipv4 = (const void *)address;
    const struct sockaddr_in6 *ipv6 = (const void *)address;
    return peer->kind == PEER_IPV4 ? !memcmp(&ipv4->sin_addr, peer->host, sizeof ipv4->sin_addr)
                                   : !memcmp(&ipv6->sin6_addr, peer->host, sizeof ipv6->sin6_addr);
}

/* A bridge on one address is advertised on that network alone. */
static AvahiIfIndex interface_of(const struct peer *bound)
{
    struct ifaddrs *all;
    AvahiIfIndex index = AVAHI_IF_UNSPEC;
    if (getifaddrs(&all) != 0)
        return index;
    for (const struct ifaddrs *one = all; one; one = one->ifa_next)
        if (has_address(one->ifa_addr, bound) && if_nametoindex(one->ifa_name))
            index = (AvahiIfIndex)if_nametoindex(one->ifa_name);
    freeifaddrs(all);
    return index;
}

struct discovery *discovery_new(const char *name, const struct peer *bound)
{
    struct discovery *discovery = malloc(sizeof *discovery);
    if (!discovery)
        return NULL;
    *discovery = (struct discovery){.poll = avahi_threaded_poll_new(),
                                    .interface = interface_of(bound),
                                    .protocol = bound->kind == PEER_IPV4 ? AVAHI_PROTO_INET
                                                                         : AVAHI_PROTO_UNSPEC,
                                    .name = avahi_strdup(name),
                                    .port = bound->port};
    if (discovery->poll && join(discovery) && avahi_threaded_poll_start(discovery->poll) == 0)
        return discovery;
    discovery_free(discovery);
    return NULL;
}

void discovery_free(struct discovery *discovery)
{
    if (!discovery)
        return;
    if (discovery->poll)
        avahi_threaded_poll_stop(discovery->poll);
    if (discovery->client)
        avahi_client_free(discovery->client);
    if (discovery->poll)
        avahi_threaded_poll_free(discovery->poll);
    avahi_free(discovery->name);
    free(discovery);
}

#else

struct discovery *discovery_new(const char *name, const struct peer *bound)
{
    (void)name;
    (void)bound;
    log_print(LOG_LEVEL_WARNING, "built without Avahi, so the bridge is not advertised");
    return NULL;
}

void discovery_free(struct discovery *discovery)
{
    (void)discovery;
}

#endif
