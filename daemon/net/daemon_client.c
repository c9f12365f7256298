#include "net/daemon_client.h"

#include <assert.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "base/numbers.h"
#include "base/utf8.h"
#include "net/udp.h"
#include "schema/command.h"

#define RENEWAL_INTERVAL_S 1.0
#define SILENCE_S 2.5

/* So that one busy socket leaves time for the others. */
enum { DRAINED_PACKETS_MAX = 256 };

_Static_assert(1 + FILTER_PREFIXES_MAX <= ARGUMENTS_MAX, "a port and a filter fit one message");

bool daemon_client_open(struct daemon_client *client, const struct peer *daemon,
                        struct error *error)
{
    *client = (struct daemon_client){.peer = *daemon};
    peer_format(daemon, client->name);

    /* Beside a local daemon, no other machine needs to reach us. */
    struct peer local = {.kind = daemon->kind};
    if (peer_is_loopback(daemon))
        memcpy(local.host, daemon->host, sizeof local.host);
    client->socket = udp_listen(&local, error);
    client->is_open = client->socket >= 0;
    return client->is_open;
}

void daemon_client_close(struct daemon_client *client)
{
    if (!client->is_open)
        return;
    daemon_client_subscribe(client, &(struct filter){0});
    close(client->socket);
    client->is_open = false;
}

bool daemon_client_send(const struct daemon_client *client, const struct message *message)
{
    assert(client->is_open);
    struct packet packet;
    if (!osc_encode(message, &packet))
        return false;
    udp_send(client->socket, &client->peer, packet.bytes, packet.size);
    return true;
}

void daemon_client_send_text(const struct daemon_client *client, const char *address,
                             const char *text)
{
    struct message message;
    message_init(&message, address);
    if (text)
        message_add_text(&message, text);
    daemon_client_send(client, &message);
}

/* The message borrows the filter's prefixes. */
static void make_subscription(struct message *message, const struct filter *filter, int port)
{
    const enum command_id command = filter->count ? COMMAND_SUBSCRIBE : COMMAND_UNSUBSCRIBE;
    message_init(message, command_rows[command].address);
    message_add_integer(message, port);
    for (int i = 0; i < filter->count; i++) {
        /* A filter keeps the prefix / as "", which the daemon would read as no prefix at all. */
        const char *prefix = filter->prefixes[i];
        message_add_text(message, *prefix ? prefix : "/");
    }
}

static void send_subscription(const struct daemon_client *client)
{
    struct message message;
    make_subscription(&message, &client->subscription, udp_port(client->socket));
    daemon_client_send(client, &message);
}

bool daemon_client_filter_fits(const struct filter *filter)
{
    struct message message;
    make_subscription(&message, filter, 0);
    return message_bytes(&message) <= DATAGRAM_BYTES_MAX;
}

void daemon_client_subscribe(struct daemon_client *client, const struct filter *filter)
{
    assert(daemon_client_filter_fits(filter));
    if (filter_same(filter, &client->subscription))
        return;
    client->subscription = *filter;
    client->next_renewal_s = monotonic_seconds() + RENEWAL_INTERVAL_S;
    send_subscription(client);
}

void daemon_client_renew(const struct daemon_client *client)
{
    if (client->subscription.count)
        send_subscription(client);
}

static bool receive_packet(const struct daemon_client *client, struct packet *packet,
                           struct peer *sender)
{
    assert(client->is_open);
    const ssize_t size = udp_receive(client->socket, packet->bytes, sizeof packet->bytes, sender);
    if (size < 0)
        return false;
    packet->size = (size_t)size;
    return true;
}

static bool is_daemon_host(const struct daemon_client *client, const struct peer *sender)
{
    if (peer_is_loopback(&client->peer))
        return peer_is_loopback(sender);
    return peer_same_host(sender, &client->peer);
}

void daemon_client_drain(const struct daemon_client *client, packet_sink *sink, void *context)
{
    struct packet packet;
    struct peer sender;
    for (int i = 0; i < DRAINED_PACKETS_MAX && receive_packet(client, &packet, &sender); i++)
        if (is_daemon_host(client, &sender))
            sink(context, &packet);
}

struct reading {
    message_reader *reader;
    void *context;
    bool finished;
};

static bool is_printable_ascii(const char *text)
{
    for (; *text; text++)
        if (*text <= ' ' || *text > '~')
            return false;
    return true;
}

static void sanitize_and_read(void *context, const struct message *message)
{
    struct reading *reading = context;
    if (reading->finished || !is_printable_ascii(message->address))
        return;
    char texts[2 * DATAGRAM_BYTES_MAX]; /* a stray byte becomes two */
    size_t used = 0;
    struct message clean;
    message_init(&clean, message->address);
    for (int i = 0; i < message->count; i++) {
        struct argument argument = message->arguments[i];
        if (argument.text) {
            utf8_copy(texts + used, sizeof texts - used, argument.text);
            argument.text = texts + used;
            used += strlen(argument.text) + 1;
        }
        if (!isfinite((float)argument.number))
            argument.number = 0;
        message_add(&clean, message->types[i], argument);
    }
    reading->finished = reading->reader(reading->context, &clean);
}

static void renew_if_due(struct daemon_client *client, double now_s)
{
    if (!client->subscription.count || now_s < client->next_renewal_s)
        return;
    daemon_client_renew(client);
    daemon_client_send_text(client, "/ping", NULL); /* the filter may leave the heartbeat out */
    client->next_renewal_s = now_s + RENEWAL_INTERVAL_S;
}

/* False if a signal has come. */
static bool wait_for_packet(const struct daemon_client *client, double timeout_s)
{
    struct pollfd readable = {.fd = client->socket, .events = POLLIN};
    const struct timespec timeout = timespec_of_seconds(timeout_s);
    return ppoll(&readable, 1, &timeout, NULL) >= 0;
}

bool daemon_client_read(struct daemon_client *client, double timeout_s, message_reader *reader,
                        void *context)
{
    struct reading reading = {.reader = reader, .context = context};
    const double end_s = monotonic_seconds() + timeout_s;
    while (!reading.finished) {
        const double now_s = monotonic_seconds();
        if (now_s >= end_s)
            return false;
        renew_if_due(client, now_s);
        /* Any sender will do: a daemon with several addresses may answer from another of them. */
        struct packet packet;
        struct peer sender;
        if (receive_packet(client, &packet, &sender)) {
            client->received_s = now_s;
            osc_decode(packet.bytes, packet.size, sanitize_and_read, NULL, &reading);
        } else if (!wait_for_packet(client, fmin(end_s - now_s, RENEWAL_INTERVAL_S))) {
            return false;
        }
    }
    return true;
}

bool daemon_client_is_silent(const struct daemon_client *client)
{
    return monotonic_seconds() - client->received_s > SILENCE_S;
}
