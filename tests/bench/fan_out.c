/* Prints the CPU microseconds that one frame of streams takes to reach 64 clients: through the
 * router, and by a lo_send for each message; then the number of messages in a frame. */
#include <lo/lo.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "config/config.h"
#include "engine/engine.h"
#include "net/udp.h"
#include "schema/network.h"
#include "send/subscriptions.h"

enum { CLIENTS = 64, FRAMES = 150, RATE_HZ = 48000 };

struct bench {
    int count;
    struct event frame[SENT_COUNT];
    int clients[CLIENTS];
    lo_address addresses[CLIENTS];
    struct server_time time;
    struct router router;
};

static double cpu_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

static void take_one_frame(struct bench *bench, const struct config *config)
{
    static const struct pools pools;
    static const float silence[HOP_FRAMES_MAX];
    struct engine_stats engine_stats = {0};
    const struct engine_outputs outputs = {ring_new(sizeof(struct event), EVENT_RING_ITEMS),
                                           ring_new(sizeof(struct cue), CUE_RING_ITEMS),
                                           &engine_stats};
    struct engine *engine = engine_new(
        &(struct engine_config){&config->settings, config->scenes, &pools}, RATE_HZ, outputs);
    engine_hop(engine, silence, silence);
    for (struct event event; ring_pop(outputs.events, &event);)
        if (event.kind == EVENT_MESSAGE && sent_rows[event.sent].kind == KIND_STREAM)
            bench->frame[bench->count++] = event;
    engine_free(engine);
    ring_free(outputs.events);
    ring_free(outputs.cues);
}

static void send_ours(struct bench *bench, int frame)
{
    for (int i = 0; i < bench->count; i++) {
        bench->frame[i].frame = frame;
        router_schedule(&bench->router, &bench->frame[i]);
    }
    router_release(&bench->router, frame + 1);
}

/* lo_send takes its arguments as varargs; this is what it does with them. */
static void send_theirs(struct bench *bench, int frame)
{
    (void)frame;
    for (int client = 0; client < CLIENTS; client++)
        for (const struct event *event = bench->frame; event < bench->frame + bench->count;
             event++) {
            const struct sent_row *row = &sent_rows[event->sent];
            lo_message message = lo_message_new();
            for (int i = 0; row->types[i]; i++)
                if (row->types[i] == 'i')
                    lo_message_add_int32(message, (int32_t)event->numbers[i]);
                else
                    lo_message_add_float(message, event->numbers[i]);
            lo_send_message(bench->addresses[client], row->address, message);
            lo_message_free(message);
        }
}

static void count_message(void *count, const struct message *message)
{
    (void)message;
    ++*(int *)count;
}

static double time_one_frame(struct bench *bench, int frame, void (*send)(struct bench *, int))
{
    const double began = cpu_us();
    send(bench, frame);
    const double took = cpu_us() - began;
    uint8_t bytes[DATAGRAM_BYTES_MAX];
    struct peer from;
    int arrived = 0;
    for (int client = 0; client < CLIENTS; client++)
        for (ssize_t size;
             (size = udp_receive(bench->clients[client], bytes, sizeof bytes, &from)) >= 0;)
            osc_decode(bytes, (size_t)size, count_message, NULL, &arrived);
    if (arrived != CLIENTS * bench->count) {
        fprintf(stderr, "%d of %d messages arrived\n", arrived, CLIENTS * bench->count);
        exit(1);
    }
    return took;
}

int main(void)
{
    static struct bench bench;
    struct error error;
    struct peer peer;
    enum config_fault fault;
    struct config *config = config_load(&(struct config_source){0}, NULL, &fault, &error);
    peer_parse(&peer, "127.0.0.1");
    take_one_frame(&bench, config);
    bench.time.rate_hz = RATE_HZ;
    router_init(&bench.router, &config->settings, &bench.time, udp_listen(&peer, &error));
    for (int client = 0; client < CLIENTS; client++) {
        char port[NAME_SIZE];
        peer.port = 0;
        bench.clients[client] = udp_listen(&peer, &error);
        peer.port = (uint16_t)udp_port(bench.clients[client]);
        snprintf(port, sizeof port, "%d", peer.port);
        bench.addresses[client] = lo_address_new("127.0.0.1", port);
        subscriptions_add(&bench.router, &peer, &(struct filter){0}, &error);
    }
    double ours = 0, theirs = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        ours += time_one_frame(&bench, frame, send_ours);
        theirs += time_one_frame(&bench, frame, send_theirs);
    }
    printf("%f %f %d\n", ours / FRAMES, theirs / FRAMES, bench.count);
    return 0;
}
