#include "cli/link.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "base/numbers.h"
#include "base/utf8.h"
#include "net/osc.h"
#include "net/udp.h"
#include "schema/parameter.h"

#define PING_S 0.2
#define RENEWAL_S 1.0
#define SILENCE_S 2.5

bool link_resolve(const char *host_and_port, struct peer *peer, struct error *error)
{
    char host[HOST_SIZE];
    int port;
    return host_port_parse(host_and_port, host, &port, error) &&
           udp_resolve(host, port, LOOKUP_NAMES, peer, error);
}

bool link_open(struct link *link, const struct invocation *invocation, struct error *error)
{
    *link = (struct link){.socket = -1, .timeout_s = invocation->numbers[OPTION_TIMEOUT]};
    const char *option = invocation->texts[OPTION_DAEMON];
    const char *given = option ? option : getenv("TERRASONG_DAEMON");
    if (given && *given)
        snprintf(link->name, sizeof link->name, "%s", given);
    else
        snprintf(link->name, sizeof link->name, "%s:%g",
                 parameter_of_slot(PARAM_OSC_BIND)->initial_text,
                 parameter_of_slot(PARAM_OSC_PORT)->initial);
    if (!link_resolve(link->name, &link->daemon, error))
        return error_locate(error, option ? "--daemon" : "TERRASONG_DAEMON");

    /* Beside a local daemon, no other machine needs to reach us. */
    struct peer local = {.kind = link->daemon.kind};
    if (peer_is_loopback(&link->daemon))
        memcpy(local.host, link->daemon.host, sizeof local.host);
    link->socket = udp_listen(&local, error);
    return link->socket >= 0;
}

static bool read_pong(void *context, const struct message *message)
{
    (void)context;
    return strcmp(message->address, "/pong") == 0;
}

bool link_connect(struct link *link, const struct invocation *invocation, struct error *error)
{
    if (!link_open(link, invocation, error))
        return false;
    const double end = monotonic_seconds() + link->timeout_s;
    for (double left = link->timeout_s; left > 0;) {
        link_send_text(link, "/ping", NULL);
        if (link_read(link, fmin(left, PING_S), read_pong, NULL))
            return true;
        left = end - monotonic_seconds();
    }
    link_close(link);
    return link_explain_silence(link, error);
}

static void send_subscription(const struct link *link, const char *address, int prefixes)
{
    struct message message;
    message_init(&message, address);
    message_add_integer(&message, udp_port(link->socket));
    for (int i = 0; i < prefixes; i++)
        message_add_text(&message, link->subscription->prefixes[i]);
    link_send(link, &message);
}

void link_close(struct link *link)
{
    if (link->subscription)
        send_subscription(link, "/unsubscribe", 0);
    close(link->socket);
    link->socket = -1;
    link->subscription = NULL;
}

void link_send(const struct link *link, const struct message *message)
{
    struct packet packet;
    if (osc_encode(message, &packet))
        udp_send(link->socket, &link->daemon, packet.bytes, packet.size);
}

void link_send_text(const struct link *link, const char *address, const char *text)
{
    struct message message;
    message_init(&message, address);
    if (text)
        message_add_text(&message, text);
    link_send(link, &message);
}

void link_subscribe(struct link *link, const struct filter *filter)
{
    link->subscription = filter;
    link->renewal_s = 0;
}

struct reading {
    link_reader *reader;
    void *context;
    bool finished;
};

static void hand_on(void *context, const struct message *message)
{
    struct reading *reading = context;
    for (const char *letter = message->address; *letter; letter++)
        if (*letter <= ' ' || *letter > '~')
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
        argument.number = isfinite((float)argument.number) ? argument.number : 0;
        message_add(&clean, message->types[i], argument);
    }
    reading->finished = reading->finished || reading->reader(reading->context, &clean);
}

bool link_read(struct link *link, double seconds, link_reader *reader, void *context)
{
    struct reading reading = {reader, context};
    const double end = monotonic_seconds() + seconds;
    while (!reading.finished) {
        const double now = monotonic_seconds();
        if (now >= end)
            return false;
        if (link->subscription && now >= link->renewal_s) {
            send_subscription(link, "/subscribe", link->subscription->count);
            link_send_text(link, "/ping", NULL); /* the filter may leave the heartbeat out */
            link->renewal_s = now + RENEWAL_S;
        }
        uint8_t bytes[DATAGRAM_BYTES_MAX];
        struct peer sender;
        const ssize_t size = udp_receive(link->socket, bytes, sizeof bytes, &sender);
        const struct timespec wait = timespec_of_seconds(fmin(end - now, RENEWAL_S));
        if (size >= 0) {
            link->received_s = now;
            osc_decode(bytes, (size_t)size, hand_on, NULL, &reading);
        } else if (ppoll(&(struct pollfd){link->socket, POLLIN}, 1, &wait, NULL) < 0) {
            return false;
        }
    }
    return true;
}

bool link_is_silent(const struct link *link)
{
    return monotonic_seconds() - link->received_s > SILENCE_S;
}

bool link_explain_silence(const struct link *link, struct error *error)
{
    if (link->received_s > 0)
        return error_set(error, "the daemon at %s has stopped answering; see its messages",
                         link->name);
    return error_set(error, "no daemon answers at %s; %s", link->name,
                     peer_is_loopback(&link->daemon)
                         ? "start terrasongd, or say where it is with --daemon HOST:PORT"
                         : "it must run there, with bind set and this host in allow_control or "
                           "allow_view, in [osc]");
}

const char *text_at(const struct message *message, int index)
{
    return index < message->count && message->arguments[index].text ? message->arguments[index].text
                                                                    : "";
}

double number_at(const struct message *message, int index)
{
    return index < message->count ? message->arguments[index].number : 0;
}

bool message_is_done(const struct message *message, const char *address)
{
    return strcmp(message->address, "/done") == 0 && strcasecmp(text_at(message, 0), address) == 0;
}

bool message_is_fail(const struct message *message, const char *address, struct error *error)
{
    if (strcmp(message->address, "/fail") != 0 || strcasecmp(text_at(message, 0), address) != 0)
        return false;
    error_set(error, "%s: %s", address, text_at(message, 1));
    return true;
}
