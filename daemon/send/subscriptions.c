#include "send/subscriptions.h"

#include <string.h>

#include "net/udp.h"
#include "schema/network.h"

static struct outlet *find(const struct post *post, const struct peer *peer)
{
    for (int i = 0; i < post->count; i++)
        if (post->outlets[i]->kind == OUTLET_SUBSCRIPTION &&
            peer_same(&post->outlets[i]->destination, peer))
            return post->outlets[i];
    return NULL;
}

bool subscriptions_renew(struct post *post, const struct peer *peer, const struct filter *filter)
{
    struct outlet *outlet = find(post, peer);
    if (!outlet || !filter_same(&outlet->filter, filter))
        return false;
    outlet->lapse_seconds = post->steady_seconds + SUBSCRIPTION_SECONDS;
    return true;
}

void subscriptions_remove(struct post *post, const struct peer *peer)
{
    struct outlet *outlet = find(post, peer);
    if (outlet)
        post_remove(post, outlet);
}

bool subscriptions_would_loop(const struct post *post, const struct peer *peer)
{
    struct peer bound;
    peer_parse(&bound, settings_text(post->settings, PARAM_OSC_BIND));
    const bool hears_all =
        memcmp(bound.host, (uint8_t[sizeof bound.host]){0}, sizeof bound.host) == 0;
    return peer->port == settings_integer(post->settings, PARAM_OSC_PORT) &&
           (peer_same_host(peer, &bound) || (hears_all && peer_is_loopback(peer)));
}

bool subscriptions_add(struct post *post, const struct peer *peer, const struct filter *filter,
                       struct problem *problem)
{
    int count = 0;
    subscriptions_remove(post, peer);
    for (int i = 0; i < post->count; i++)
        count += post->outlets[i]->kind == OUTLET_SUBSCRIPTION;
    if (count == SUBSCRIPTIONS_MAX)
        return problem_set(problem,
                           "there are %d subscriptions already; wait for one to lapse, or send a "
                           "target to a multicast address",
                           count);
    if (subscriptions_would_loop(post, peer))
        return problem_set(
            problem, "port %d is the daemon's own; give the port on which you listen", peer->port);
    struct outlet *outlet = outlet_new(OUTLET_SUBSCRIPTION, filter);
    if (!outlet)
        return problem_set(problem, "out of memory");
    /* Packets for a host that is switched off fill their socket's buffer, so each such has its own.
     * Loopback never waits, and its clients may expect to hear from the port that they wrote to. */
    outlet->owns_socket = !peer_is_loopback(peer);
    outlet->socket = outlet->owns_socket ? udp_open_to(peer, 1, "", problem) : post->socket;
    outlet->destination = *peer;
    outlet->lapse_seconds = post->steady_seconds + SUBSCRIPTION_SECONDS;
    if (outlet->socket < 0) {
        outlet_free(outlet);
        return false;
    }
    post_add(post, outlet);
    return true;
}

void subscriptions_lapse(struct post *post)
{
    for (int i = post->count - 1; i >= 0; i--)
        if (post->outlets[i]->kind == OUTLET_SUBSCRIPTION &&
            post->steady_seconds > post->outlets[i]->lapse_seconds)
            post_remove(post, post->outlets[i]);
}
