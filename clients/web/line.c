#include "web/line.h"

#include "net/udp.h"
#include "schema/command.h"
#include "schema/network.h"

/* So that one busy line leaves time for the others. */
enum { PACKETS_AT_ONCE = 256 };

static void receive(void *context)
{
    struct line *line = context;
    struct packet packet;
    struct peer from;
    for (int i = 0; i < PACKETS_AT_ONCE; i++) {
        const ssize_t size =
            udp_receive(line->watch.descriptor, packet.bytes, sizeof packet.bytes, &from);
        if (size < 0)
            return;
        packet.size = (size_t)size;
        if (peer_is_loopback(&line->daemon) ? peer_is_loopback(&from)
                                            : peer_same_host(&from, &line->daemon))
            line->sink(line->context, &packet);
    }
}

bool line_open(struct line *line, int event_loop, const struct peer *daemon, packet_sink *sink,
               void *context, struct error *error)
{
    struct peer local = peer_is_loopback(daemon) ? *daemon : (struct peer){.kind = daemon->kind};
    local.port = 0;
    *line = (struct line){.daemon = *daemon, .sink = sink, .context = context};
    const int descriptor = udp_listen(&local, error);
    return descriptor >= 0 && (watch_open(&line->watch, event_loop, descriptor, receive, line) ||
                               error_set(error, "cannot wait on another socket"));
}

bool line_send(const struct line *line, const struct message *message)
{
    struct packet packet;
    if (!osc_encode(message, &packet))
        return false;
    udp_send(line->watch.descriptor, &line->daemon, packet.bytes, packet.size);
    return true;
}

static bool send_filter(const struct line *line, const struct filter *filter)
{
    struct message message;
    message_init(&message,
                 command_rows[filter->count ? COMMAND_SUBSCRIBE : COMMAND_UNSUBSCRIBE].address);
    message_add_integer(&message, udp_port(line->watch.descriptor));
    for (int i = 0; i < filter->count; i++)
        message_add_text(&message, *filter->prefixes[i] ? filter->prefixes[i] : "/");
    return line_send(line, &message);
}

bool line_subscribe(struct line *line, const struct filter *filter)
{
    if (!filter_same(filter, &line->filter) && !send_filter(line, filter))
        return false;
    line->filter = *filter;
    return true;
}

void line_renew(const struct line *line)
{
    if (line->filter.count)
        send_filter(line, &line->filter);
}

void line_close(struct line *line)
{
    line_subscribe(line, &(struct filter){0});
    watch_close(&line->watch);
}
