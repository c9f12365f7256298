#include "control/replies.h"

#include <assert.h>
#include <stdio.h>

#include "base/log.h"
#include "net/udp.h"
#include "schema/network.h"

enum {
    PRINTED_PER_SECOND = 2,
    PRINTED_AT_ONCE = 20,
    SHARED_PER_SECOND = 200,
    SHARED_AT_ONCE = 100,
    EXPLAINED_PER_SECOND = 20,
    EXPLAINED_AT_ONCE = 40
};

static bool is_on_network(const struct peer *peer)
{
    return peer->kind == PEER_IPV4 || peer->kind == PEER_IPV6;
}

static void send_to_script(void *context, const struct message *message)
{
    const struct router *router = context;
    const struct destination *log = router->log;
    if (log && (!log->filter.count || filter_passes(&log->filter, message->address)))
        log_writer_add(log->log_writer, server_time_s(router->time), message);
}

void replies_send_packet(struct replies *replies, const struct peer *peer,
                         const struct packet *packet)
{
    struct router *router = replies->router;
    const int socket = second_loopback_socket_for(&router->second_loopback, router->socket, peer);
    if (peer->kind == PEER_SCRIPT)
        osc_decode(packet->bytes, packet->size, send_to_script, NULL, router);
    else if (is_on_network(peer) && !udp_send(socket, peer, packet->bytes, packet->size))
        replies->drops++;
}

void replies_send(struct replies *replies, const struct peer *peer, const struct message *message)
{
    struct packet packet;
    if (peer->kind == PEER_SCRIPT)
        send_to_script(replies->router, message);
    else if (is_on_network(peer) && osc_encode(message, &packet))
        replies_send_packet(replies, peer, &packet);
}

void replies_send_event(struct replies *replies, const struct peer *peer, const struct event *event)
{
    struct announcement announcement;
    announce_event(&announcement, event);
    replies_send(replies, peer, &announcement.message);
}

void replies_send_verdict(struct replies *replies, const struct peer *peer,
                          const struct event *event)
{
    struct router *router = replies->router;
    assert(event->sent == SENT_DONE || event->sent == SENT_FAIL);
    replies_send_event(replies, peer, event);
    if (peer->kind == PEER_SCRIPT)
        return;
    for (int i = 0; i < router->count; i++) {
        struct destination *destination = router->destinations[i];
        const bool is_neighbour =
            peer_same_host(peer, &destination->peer) && !peer_same(peer, &destination->peer);
        if (destination == router->log || is_neighbour)
            router_send_event(router, destination, event);
    }
}

void replies_done(struct replies *replies, const struct peer *peer, const char *address)
{
    if (peer->kind != PEER_NOBODY)
        replies_send_verdict(replies, peer, &(struct event){.sent = SENT_DONE, .texts = {address}});
}

void replies_note_refusal(struct replies *replies, const struct peer *peer, const char *address,
                          const char *reason)
{
    char sender[PEER_TEXT_SIZE] = "the script", skipped[PEER_TEXT_SIZE] = "";
    replies->refusals++;
    if (!token_bucket_take(&replies->printed_refusals, replies->router->time->steady_s,
                           PRINTED_PER_SECOND, PRINTED_AT_ONCE)) {
        replies->refusals_not_printed++;
        return;
    }
    if (is_on_network(peer))
        peer_format(peer, sender);
    if (replies->refusals_not_printed)
        snprintf(skipped, sizeof skipped, " (and %ju more, not shown)",
                 (uintmax_t)replies->refusals_not_printed);
    replies->refusals_not_printed = 0;
    log_print(LOG_LEVEL_WARNING, "refused %s from %s: %s%s", *address ? address : "a packet",
              sender, reason, skipped);
}

void replies_fail(struct replies *replies, const struct peer *peer, const char *address,
                  const char *reason)
{
    const struct event fail = {.sent = SENT_FAIL, .texts = {address, reason}};
    if (peer->kind == PEER_NOBODY)
        log_print(LOG_LEVEL_ERROR, "%s failed: %s", address, reason);
    else
        replies_note_refusal(replies, peer, address, reason);
    /* In a flood only the sender hears of each. */
    if (token_bucket_take(&replies->shared_fails, replies->router->time->steady_s,
                          SHARED_PER_SECOND, SHARED_AT_ONCE))
        replies_send_verdict(replies, peer, &fail);
    else
        replies_send_event(replies, peer, &fail);
}

bool replies_may_explain(struct replies *replies)
{
    return token_bucket_take(&replies->explanations, replies->router->time->steady_s,
                             EXPLAINED_PER_SECOND, EXPLAINED_AT_ONCE);
}
