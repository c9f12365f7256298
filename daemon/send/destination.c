#include "send/destination.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "net/udp.h"

/* Frames of streams fall on whole samples, so they can be due this much before their even time. */
#define FRAME_SLACK_SECONDS 0.0005

struct outlet *outlet_new(enum outlet_kind kind, const struct filter *filter)
{
    struct outlet *outlet = calloc(1, sizeof *outlet);
    if (!outlet)
        return NULL;
    outlet->kind = kind;
    outlet->filter = *filter;
    outlet->socket = -1;
    outlet->bundles = true;
    outlet->stream_seconds = -1;
    for (int id = 0; id < SENT_COUNT; id++) {
        outlet->passes[id] = filter_passes(filter, sent_rows[id].address);
        outlet->takes_mesh |=
            outlet->passes[id] && address_is_under(sent_rows[id].address, "/mesh");
    }
    return outlet;
}

void outlet_free(struct outlet *outlet)
{
    if (outlet && outlet->owns_socket)
        close(outlet->socket);
    free(outlet);
}

bool outlet_takes(const struct outlet *outlet, enum sent_id id)
{
    return outlet->passes[id] &&
           (!outlet->shaper || shaper_passes(outlet->shaper, sent_rows[id].address));
}

bool outlet_takes_frame(struct outlet *outlet, double seconds)
{
    const double interval = outlet->stream_interval_seconds;
    if (seconds == outlet->stream_seconds)
        return outlet->takes_this_frame;
    outlet_flush(outlet);
    outlet->stream_seconds = seconds;
    const double wait = outlet->next_stream_seconds - seconds;
    outlet->takes_this_frame = wait < FRAME_SLACK_SECONDS || wait > interval;
    if (outlet->takes_this_frame)
        outlet->next_stream_seconds =
            (wait < -interval || wait > interval ? seconds : outlet->next_stream_seconds) +
            interval;
    return outlet->takes_this_frame;
}

static void transmit(struct outlet *outlet, const struct packet *packet)
{
    const bool sent = udp_send(outlet->socket, &outlet->destination, packet->bytes, packet->size);
    outlet->error = sent ? 0 : errno;
    outlet->drops += !sent;
}

void outlet_flush(struct outlet *outlet)
{
    if (outlet->bundle.size)
        transmit(outlet, &outlet->bundle);
    outlet->bundle.size = 0;
}

static void send_encoded(struct outlet *outlet, const struct packet *packet, bool bundled)
{
    bundled &= outlet->bundles;
    if (bundled && osc_bundle_add(&outlet->bundle, packet))
        return;
    outlet_flush(outlet);
    if (!bundled || !osc_bundle_add(&outlet->bundle, packet))
        transmit(outlet, packet);
}

struct shaping {
    struct outlet *outlet;
    bool bundled;
    double seconds;
};

static void send_shaped(void *context, const struct message *message)
{
    const struct shaping *shaping = context;
    struct packet packet;
    if (osc_encode(message, &packet))
        send_encoded(shaping->outlet, &packet, shaping->bundled);
    else
        shaping->outlet->drops++;
}

void outlet_send(struct outlet *outlet, struct letter *letter)
{
    if (outlet->recorder)
        recorder_add(outlet->recorder, letter->seconds, letter->message);
    else if (outlet->shaper)
        shaper_apply(outlet->shaper, letter->message, letter->names, send_shaped,
                     &(struct shaping){outlet, letter->bundled});
    else if (letter->packet.size || osc_encode(letter->message, &letter->packet))
        send_encoded(outlet, &letter->packet, letter->bundled);
    else
        outlet->drops++;
}

static void send_decoded(void *context, const struct message *message)
{
    const struct shaping *shaping = context;
    outlet_send(shaping->outlet, &(struct letter){message, .seconds = shaping->seconds});
}

void outlet_send_packet(struct outlet *outlet, const struct packet *packet, double seconds)
{
    if (outlet->recorder || outlet->shaper)
        osc_decode(packet->bytes, packet->size, send_decoded, NULL,
                   &(struct shaping){outlet, .seconds = seconds});
    else
        send_encoded(outlet, packet, false);
}
