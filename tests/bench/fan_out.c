/* Prints the CPU microseconds that one frame of streams takes to reach 64 clients: through the
 * router, and by a lo_send for each message; then the number of messages in a frame. With the
 * argument "split", each value is a message of its own. */
#include <lo/lo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu_budget.h"
#include "config/config.h"
#include "engine/engine.h"
#include "net/udp.h"
#include "schema/network.h"
#include "send/subscriptions.h"

enum { CLIENTS = 64, FRAMES = 150, RATE_HZ = 48000, MESSAGES_MAX = 1024 };

struct bench {
    int count;
    struct event frame[SENT_COUNT];
    struct rewrite rewrite;
    int message_count;
    struct message messages[MESSAGES_MAX];
    int clients[CLIENTS];
    lo_address addresses[CLIENTS];
    struct server_time time;
    struct router router;
};

static void keep_message(void *context, const struct message *message)
{
    struct bench *bench = context;
    if (bench->message_count < MESSAGES_MAX)
        bench->messages[bench->message_count++] = *message;
}

/* lo_send is handed its messages ready made. */
static void make_messages(struct bench *bench)
{
    for (int i = 0; i < bench->count; i++) {
        struct announcement announcement;
        announce_event(&announcement, &bench->frame[i]);
        rewrite_apply(&bench->rewrite, &announcement.message, sent_rows[bench->frame[i].sent].names,
                      keep_message, bench);
    }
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
    struct command take_all = {.id = COMMAND_DEMAND};
    memset(take_all.demand.taken, true, sizeof take_all.demand.taken);
    engine_handle_command(engine, &take_all);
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
    router_release_all(&bench->router);
}

/* lo_send takes its arguments as varargs; this is what it does with them. */
static void send_theirs(struct bench *bench, int frame)
{
    (void)frame;
    for (int client = 0; client < CLIENTS; client++)
        for (int index = 0; index < bench->message_count; index++) {
            const struct message *made = &bench->messages[index];
            lo_message message = lo_message_new();
            for (int i = 0; i < made->count; i++)
                if (made->types[i] == 'i')
                    lo_message_add_int32(message, (int32_t)made->arguments[i].number);
                else
                    lo_message_add_float(message, (float)made->arguments[i].number);
            lo_send_message(bench->addresses[client], made->address, message);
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
    const double began = 1e6 * thread_cpu_s();
    send(bench, frame);
    const double took = 1e6 * thread_cpu_s() - began;
    uint8_t bytes[DATAGRAM_BYTES_MAX];
    struct peer from;
    int arrived = 0;
    for (int client = 0; client < CLIENTS; client++)
        for (ssize_t size;
             (size = udp_receive(bench->clients[client], bytes, sizeof bytes, &from)) >= 0;)
            osc_decode(bytes, (size_t)size, count_message, NULL, &arrived);
    if (arrived != CLIENTS * bench->message_count) {
        fprintf(stderr, "%d of %d messages arrived\n", arrived, CLIENTS * bench->message_count);
        exit(1);
    }
    return took;
}

int main(int argc, char **argv)
{
    static struct bench bench;
    struct error error;
    struct peer peer;
    enum config_fault fault;
    struct config *config = config_load(&(struct config_source){0}, NULL, &fault, &error);
    peer_parse(&peer, "127.0.0.1");
    take_one_frame(&bench, config);
    bench.rewrite.split = argc > 1 && strcmp(argv[1], "split") == 0;
    make_messages(&bench);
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
        if (bench.rewrite.split)
            bench.router.destinations[client]->rewrite = &bench.rewrite;
    }
    double ours = 0, theirs = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        ours += time_one_frame(&bench, frame, send_ours);
        theirs += time_one_frame(&bench, frame, send_theirs);
    }
    printf("%f %f %d\n", ours / FRAMES, theirs / FRAMES, bench.message_count);
    return 0;
}
