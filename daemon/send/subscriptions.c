#include "send/subscriptions.h"

#include <assert.h>
#include <string.h>

#include "net/udp.h"
#include "schema/network.h"

#define NOT_SUBSCRIBED "port %d has no subscription; send /subscribe first"

struct destination *subscriptions_find(const struct router *router, const struct peer *peer)
{
    for (int i = 0; i < router->count; i++)
        if (router->destinations[i]->kind == DESTINATION_SUBSCRIPTION &&
            peer_same(&router->destinations[i]->peer, peer))
            return router->destinations[i];
    return NULL;
}

bool subscriptions_renew(struct router *router, const struct peer *peer,
                         const struct filter *filter)
{
    struct destination *destination = subscriptions_find(router, peer);
    if (!destination || !filter_same(&destination->filter, filter))
        return false;
    destination->lapse_s = router->time->steady_s + SUBSCRIPTION_S;
    return true;
}

void subscriptions_remove(struct router *router, const struct peer *peer)
{
    struct destination *destination = subscriptions_find(router, peer);
    if (destination)
        router_remove(router, destination);
}

bool subscriptions_would_loop(const struct router *router, const struct peer *peer)
{
    struct peer bound;
    peer_parse(&bound, settings_text(router->settings, PARAM_OSC_BIND));
    const struct peer other = peer_other_loopback(&bound);
    const bool hears_all =
        memcmp(bound.host, (uint8_t[sizeof bound.host]){0}, sizeof bound.host) == 0;
    return peer->port == settings_integer(router->settings, PARAM_OSC_PORT) &&
           (peer_same_host(peer, &bound) || peer_same_host(peer, &other) ||
            (hears_all && peer_is_loopback(peer)));
}

bool subscriptions_add(struct router *router, const struct peer *peer, const struct filter *filter,
                       struct error *error)
{
    const struct destination *former = subscriptions_find(router, peer);
    const int offset_ms = former ? former->offset_ms : 0, group = former ? former->group : 0;
    const struct mesh_choices mesh_choices =
        former ? former->mesh_choices : (struct mesh_choices){0};
    int count = 0;
    subscriptions_remove(router, peer);
    for (int i = 0; i < router->count; i++)
        if (router->destinations[i]->kind == DESTINATION_SUBSCRIPTION)
            count++;
    if (count == SUBSCRIPTIONS_MAX)
        return error_set(error,
                         "there are %d subscriptions already; wait for one to lapse, or send a "
                         "target to a multicast address",
                         count);
    if (subscriptions_would_loop(router, peer))
        return error_set(error, "port %d is the daemon's own; give the port on which you listen",
                         peer->port);
    struct destination *destination = destination_new(DESTINATION_SUBSCRIPTION, filter);
    if (!destination)
        return error_set(error, "out of memory");
    /* Packets for a host that is switched off fill their socket's buffer, so each such has its own.
     * Loopback never waits, and its clients may expect to hear from the port that they wrote to. */
    destination->owns_socket = !peer_is_loopback(peer);
    destination->socket =
        destination->owns_socket
            ? udp_open_to(peer, 1, "", error)
            : second_loopback_socket_for(&router->second_loopback, router->socket, peer);
    destination->peer = *peer;
    destination->offset_ms = offset_ms;
    destination->group = group;
    destination->mesh_choices = mesh_choices;
    destination->lapse_s = router->time->steady_s + SUBSCRIPTION_S;
    if (destination->socket < 0) {
        destination_free(destination);
        return false;
    }
    router_add(router, destination);
    return true;
}

/* The group that has the offset, or else one that no other subscriber is in; -1 if there is none.
 */
static int group_for(const struct router *router, const struct destination *destination,
                     int offset_ms)
{
    bool taken[OFFSET_GROUPS_MAX] = {false};
    if (!offset_ms)
        return 0;
    for (int i = 0; i < router->count; i++) {
        const struct destination *other = router->destinations[i];
        if (other->offset_ms == offset_ms)
            return other->group;
        taken[other->group] |= other != destination;
    }
    for (int group = 1; group < OFFSET_GROUPS_MAX; group++)
        if (!taken[group])
            return group;
    return -1;
}

bool subscriptions_set_offset(struct router *router, const struct peer *peer, int offset_ms,
                              struct error *error)
{
    struct destination *destination = subscriptions_find(router, peer);
    if (!destination)
        return error_set(error, NOT_SUBSCRIBED, peer->port);
    const int group = group_for(router, destination, offset_ms);
    if (group < 0)
        return error_set(
            error,
            "subscribers have %d different offsets already; share one of those, or use "
            "a target",
            OFFSET_GROUPS_MAX - 1);
    if (group != destination->group) {
        destination->former_group = destination->group;
        destination->group = group;
        destination->regrouping = ++router->regroupings;
    }
    destination->offset_ms = offset_ms;
    router_note_demand(router);
    return true;
}

static bool choose_parts(struct destination *destination, const char *names, struct error *error)
{
    const unsigned left_out_before = destination->mesh_choices.parts_left_out;
    if (!mesh_choices_read_parts(&destination->mesh_choices, names, error))
        return false;
    /* The chunks that it has lack a part that it now wants. */
    if (left_out_before & ~destination->mesh_choices.parts_left_out)
        memset(&destination->mesh, 0, sizeof destination->mesh);
    return true;
}

bool subscriptions_choose_mesh(struct router *router, const struct command *command,
                               struct error *error)
{
    struct destination *destination = subscriptions_find(router, &command->peer);
    if (!destination)
        return error_set(error, NOT_SUBSCRIBED, command->peer.port);
    switch (command->id) {
    case COMMAND_SUBSCRIPTION_MESH_RATE:
        destination->mesh_choices.rate_hz = (int)command->numbers[0];
        return true;
    case COMMAND_SUBSCRIPTION_MESH_VIEW:
        destination->mesh_choices.view = (int)command->numbers[0];
        return true;
    default:
        assert(command->id == COMMAND_SUBSCRIPTION_MESH_PARTS);
        return choose_parts(destination, command->value.text, error);
    }
}

void subscriptions_lapse(struct router *router)
{
    for (int i = router->count - 1; i >= 0; i--)
        if (router->destinations[i]->kind == DESTINATION_SUBSCRIPTION &&
            router->time->steady_s > router->destinations[i]->lapse_s)
            router_remove(router, router->destinations[i]);
}
