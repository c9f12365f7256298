#include "send/destination.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "net/udp.h"
#include "schema/address.h"

/* Frames of streams fall on whole samples, so they can be due this much before their even time. */
#define FRAME_SLACK_S 0.0005

struct destination *destination_new(enum destination_kind kind, const struct filter *filter)
{
    struct destination *destination = calloc(1, sizeof *destination);
    if (!destination)
        return NULL;
    destination->kind = kind;
    destination->filter = *filter;
    destination->socket = -1;
    destination->bundles = true;
    destination->stream_s = -1;
    for (int id = 0; id < SENT_COUNT; id++) {
        destination->passes[id] = filter_passes_row(filter, sent_rows[id].address);
        destination->takes_mesh |=
            destination->passes[id] && address_is_under(sent_rows[id].address, "/mesh");
    }
    return destination;
}

void destination_free(struct destination *destination)
{
    if (!destination)
        return;
    if (destination->owns_socket)
        close(destination->socket);
    free(destination->last_sent);
    free(destination);
}

bool destination_takes(const struct destination *destination, enum sent_id id)
{
    if (!destination->passes[id])
        return false;
    /* A map names members, so for their rows it is asked only as each message is sent. */
    return !destination->rewrite || sent_rows[id].scope != SCOPE_WORLD ||
           rewrite_passes(destination->rewrite, sent_rows[id].address);
}

bool destination_passes(const struct destination *destination, const struct event *event)
{
    const struct sent_row *row = &sent_rows[event->sent];
    if (!destination->passes[event->sent])
        return false;
    if (row->scope == SCOPE_WORLD || !destination->filter.count)
        return true;
    char address[ADDRESS_SIZE];
    address_of_member(row->address, event->name, address);
    return filter_passes(&destination->filter, address);
}

bool destination_is_among(const struct destination *destination, struct recipients recipients)
{
    if (destination->kind == DESTINATION_TARGET)
        return recipients.targets >> destination->member & 1;
    if (destination->kind == DESTINATION_LOG)
        return recipients.log;
    const int group = recipients.regroupings < destination->regrouping ? destination->former_group
                                                                       : destination->group;
    return recipients.groups >> group & 1;
}

void destination_forget_sent(struct destination *destination)
{
    if (destination->last_sent)
        memset(destination->last_sent, 0, sizeof *destination->last_sent);
}

bool destination_takes_frame(struct destination *destination, double seconds)
{
    const double interval = fmax(destination->stream_interval_s, destination->fair_interval_s);
    if (seconds == destination->stream_s)
        return destination->takes_this_frame;
    destination->stream_s = seconds;
    const double wait = destination->next_stream_s - seconds;
    destination->takes_this_frame = wait < FRAME_SLACK_S || wait > interval;
    if (!destination->takes_this_frame)
        return false;
    if (wait < -interval || wait > interval) /* The time has jumped. */
        destination->next_stream_s = seconds;
    destination->next_stream_s += interval;
    return true;
}

static void transmit(struct destination *destination, const struct packet *packet)
{
    const bool sent =
        udp_send(destination->socket, &destination->peer, packet->bytes, packet->size);
    destination->error = sent ? 0 : errno;
    if (!sent)
        destination->drops++;
}

void destination_flush(struct destination *destination)
{
    if (destination->bundle.size)
        transmit(destination, &destination->bundle);
    destination->bundle.size = 0;
}

static void send_encoded(struct destination *destination, const struct packet *packet, bool bundled)
{
    bundled &= destination->bundles;
    if (bundled && osc_bundle_add(&destination->bundle, packet->bytes, packet->size))
        return;
    destination_flush(destination);
    if (!bundled || !osc_bundle_add(&destination->bundle, packet->bytes, packet->size))
        transmit(destination, packet);
}

struct rewriting {
    struct destination *destination;
    bool bundled;
    double seconds;
};

static void send_rewritten(void *context, const struct message *message)
{
    const struct rewriting *rewriting = context;
    struct packet packet;
    if (osc_encode(message, &packet))
        send_encoded(rewriting->destination, &packet, rewriting->bundled);
    else
        rewriting->destination->drops++;
}

void destination_send(struct destination *destination, struct outgoing_message *outgoing)
{
    if (destination->log_writer)
        log_writer_add(destination->log_writer, outgoing->seconds, outgoing->message);
    else if (destination->rewrite)
        rewrite_apply(destination->rewrite, outgoing->message, outgoing->names, send_rewritten,
                      &(struct rewriting){destination, outgoing->bundled});
    else if (outgoing->packet.size || osc_encode(outgoing->message, &outgoing->packet))
        send_encoded(destination, &outgoing->packet, outgoing->bundled);
    else
        destination->drops++;
}

static void send_decoded(void *context, const struct message *message)
{
    const struct rewriting *rewriting = context;
    destination_send(rewriting->destination,
                     &(struct outgoing_message){message, .seconds = rewriting->seconds});
}

void destination_send_packet(struct destination *destination, const struct packet *packet,
                             double seconds)
{
    if (destination->log_writer || destination->rewrite)
        osc_decode(packet->bytes, packet->size, send_decoded, NULL,
                   &(struct rewriting){destination, .seconds = seconds});
    else
        send_encoded(destination, packet, false);
}
