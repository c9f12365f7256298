/* Streams give way to what must arrive: in the engine's ring, in the schedule, and in a backlog. */
#include "support/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cpu_budget.h"
#include "base/numbers.h"
#include "base/worker.h"
#include "engine/outbox.h"
#include "net/udp.h"
#include "schema/network.h"
#include "send/subscriptions.h"

enum { RATE_HZ = 48000, STREAM_STEP_FRAMES = RATE_HZ / 10, BACKLOG_STEPS = 20 };

static const struct event stream = {.sent = SENT_BEAT_BPM}, beat = {.sent = SENT_BEAT_TICK};

static void streams_leave_room_in_the_ring(void **state)
{
    struct engine_stats stats = {0};
    struct outbox outbox = {.events = ring_new(sizeof(struct event), EVENT_RING_ITEMS),
                            .engine_stats = &stats};
    const struct event kept[] = {beat,
                                 {.kind = EVENT_VALUE, .sent = stream.sent},
                                 {.sent = stream.sent, .peer.kind = PEER_SCRIPT}};
    (void)state;
    for (int i = 0; i < EVENT_RING_ITEMS; i++)
        outbox_emit(&outbox, &stream);
    assert_int_equal(stats.streams_dropped, EVENT_RING_ITEMS - EVENT_BURST_MAX);
    for (int i = 0; i < EVENT_BURST_MAX; i++)
        for (int kind = 0; kind < COUNT_OF(kept); kind++)
            outbox_emit(&outbox, &kept[kind]);
    assert_int_equal(ring_count(outbox.events), (1 + COUNT_OF(kept)) * EVENT_BURST_MAX);
    assert_int_equal(ring_drops(outbox.events), 0);

    while (ring_peek(outbox.events))
        ring_skip(outbox.events);
    outbox_emit(&outbox, &stream);
    assert_int_equal(ring_count(outbox.events), 1);
    ring_free(outbox.events);
}

static void count_beats(void *count, const struct event *event, const struct delivery *delivery)
{
    (void)delivery;
    if (event->sent == beat.sent)
        ++*(int *)count;
}

/* With one delivery each the streams run out of events, and with many, of deliveries. */
static void held_streams_leave_room_in_the_schedule(void **state)
{
    static const struct delivery deliveries[TARGETS_MAX];
    static const int counts[] = {1, TARGETS_MAX};
    struct schedule *schedule = schedule_new();
    uint64_t drops = 0;
    (void)state;
    for (int round = 0; round < COUNT_OF(counts); round++) {
        const int count = counts[round];
        const int fit = MIN(SCHEDULE_EVENTS_MAX, SCHEDULE_DELIVERIES_MAX / count);
        int beats = 0;
        for (int i = 0; i < fit + 7; i++)
            schedule_add(schedule, &stream, deliveries, count);
        schedule_add(schedule, &beat, deliveries, count);
        schedule_release(schedule, INT64_MAX, count_beats, &beats);
        drops += 7;
        assert_int_equal(beats, count);
        assert_int_equal(schedule_stream_drops(schedule), drops);
        assert_int_equal(schedule_event_drops(schedule), 0);
    }
    schedule_free(schedule);
}

struct arrivals {
    int beats, frames;
};

static void note_arrival(void *context, const struct message *message)
{
    struct arrivals *arrivals = context;
    if (strcmp(message->address, sent_rows[beat.sent].address) == 0)
        arrivals->beats++;
    else
        arrivals->frames++;
}

static struct log_writer *add_log(struct router *router, char *path)
{
    struct error error;
    close(mkstemp(path));
    struct destination *log = destination_new(DESTINATION_LOG, &(struct filter){0});
    log->log_writer = log_writer_open(path, WORKER_INLINE, &error);
    assert_non_null(log->log_writer);
    log_writer_begin(log->log_writer);
    router_add(router, log);
    return log->log_writer;
}

static void assert_log_alternates(const char *path)
{
    FILE *file = fopen(path, "r");
    int lines = 0;
    assert_non_null(file);
    for (char line[256]; fgets(line, sizeof line, file); lines++)
        assert_non_null(strstr(line, sent_rows[lines % 2 ? beat.sent : stream.sent].address));
    assert_int_equal(lines, 2 * BACKLOG_STEPS);
    fclose(file);
}

/* The client is a socket that has subscribed to everything. */
static struct router *router_with_client(const struct server_time *time, int *client)
{
    static struct settings settings;
    struct router *router = calloc(1, sizeof *router);
    struct error error;
    struct peer peer;
    settings_init(&settings);
    peer_parse(&peer, "127.0.0.1");
    peer.port = 0;
    *client = udp_listen(&peer, &error);
    assert_true(router_init(router, &settings, time, udp_listen(&peer, &error)));
    peer.port = (uint16_t)udp_port(*client);
    assert_true(subscriptions_add(router, &peer, &(struct filter){0}, &error));
    return router;
}

static void free_router(struct router *router, int client)
{
    close(client);
    close(router->socket);
    router_clear(router);
    free(router);
}

/* Two seconds of frames and beats are released at once, when the clock stands at `now`. */
static struct arrivals release_backlog(int64_t now)
{
    const struct server_time time = {.rate_hz = RATE_HZ, .frame = now};
    char path[] = "/tmp/terrasong-log-XXXXXX";
    struct error error;
    struct peer peer;
    int client;
    struct router *router = router_with_client(&time, &client);
    struct log_writer *log_writer = add_log(router, path);

    for (int64_t step = 0; step < BACKLOG_STEPS; step++) {
        router_schedule(router,
                        &(struct event){.sent = stream.sent, .frame = step * STREAM_STEP_FRAMES});
        router_schedule(router,
                        &(struct event){.sent = beat.sent, .frame = step * STREAM_STEP_FRAMES});
    }
    router_release_all(router);

    struct arrivals arrivals = {0};
    uint8_t bytes[DATAGRAM_BYTES_MAX];
    for (ssize_t size; (size = udp_receive(client, bytes, sizeof bytes, &peer)) >= 0;)
        osc_decode(bytes, (size_t)size, note_arrival, NULL, &arrivals);
    assert_int_equal(arrivals.beats, BACKLOG_STEPS);
    assert_int_equal(router_stream_drops(router), BACKLOG_STEPS - arrivals.frames);
    assert_true(log_writer_close(log_writer, &error));
    assert_log_alternates(path);

    unlink(path);
    free_router(router, client);
    return arrivals;
}

static void a_backlog_loses_only_stale_streams_and_the_log_nothing(void **state)
{
    (void)state;
    assert_int_equal(release_backlog(0).frames, BACKLOG_STEPS);
    assert_int_equal(release_backlog(RATE_HZ).frames, BACKLOG_STEPS - 8);
    /* However late they are, the newest frames are sent. */
    assert_int_equal(release_backlog((int64_t)60 * RATE_HZ).frames, 3);
}

/* Each frame is held for many offsets, and the sender has time for fewer steps than that. */
static void streams_go_on_when_even_shedding_is_too_slow(void **state)
{
    enum { FRAME_STEP = RATE_HZ / 200, FRAMES = 4000, STEPS = 2 };
    struct server_time time = {.rate_hz = RATE_HZ};
    struct peer peer;
    int client;
    struct router *router = router_with_client(&time, &client);
    (void)state;
    for (int group = 1; group < OFFSET_GROUPS_MAX; group++)
        router->demand.offsets_ms[group] = 31 * group;

    int late_arrivals = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        time.frame += FRAME_STEP;
        time.steady_s = (double)time.frame / RATE_HZ;
        stream_sender_note_overload(&router->streams);
        router_schedule(router, &(struct event){.sent = stream.sent, .frame = time.frame});
        for (int step = 0; step < STEPS; step++)
            router_step_streams(router, time.frame + 1);
        for (uint8_t bytes[DATAGRAM_BYTES_MAX];
             udp_receive(client, bytes, sizeof bytes, &peer) > 0;)
            if (frame > FRAMES / 2)
                late_arrivals++;
    }
    assert_true(late_arrivals > 0);
    free_router(router, client);
}

static void note_sphere(struct retained *retained, enum sent_id sent, int id, double seconds)
{
    retained_note(retained, &(struct event){.sent = sent, .numbers = {[0] = (float)id, [8] = 10}},
                  seconds);
}

static int count_alive(const struct retained *retained, double seconds)
{
    struct event event;
    int alive = 0;
    for (int index = 0; index < retained->spheres_used; index++)
        if (retained_sphere(retained, index, UINT64_MAX, seconds, &event))
            alive++;
    return alive;
}

static void spheres_are_replaced_ended_and_outlived(void **state)
{
    static struct retained retained;
    (void)state;
    for (int i = 0; i < 6; i++)
        note_sphere(&retained, SENT_SPAWN_NEW, i % 3 * RETAINED_SPHERES_MAX, 0);
    assert_int_equal(count_alive(&retained, 0), 3);
    note_sphere(&retained, SENT_SPAWN_END, RETAINED_SPHERES_MAX, 0);
    note_sphere(&retained, SENT_SPAWN_END, 77, 0);
    assert_int_equal(count_alive(&retained, 0), 2);
    for (int round = 1; round <= 10; round++) {
        for (int i = 0; i < SPHERES_MAX; i++)
            note_sphere(&retained, SENT_SPAWN_NEW, round * SPHERES_MAX + i, 20.0 * round);
        assert_int_equal(count_alive(&retained, 20.0 * round), SPHERES_MAX);
    }
}

/* CPU time for each sphere that is born and then cleared, the least of several tries. */
static double cost_of_a_sphere_s(int count)
{
    double least_s = INFINITY;
    for (int attempt = 0; attempt < 5; attempt++) {
        struct retained *retained = calloc(1, sizeof *retained);
        const double began_s = thread_cpu_s();
        for (int i = 0; i < 2 * count; i++)
            note_sphere(retained, i < count ? SENT_SPAWN_NEW : SENT_SPAWN_END, i % count, 0);
        const double took_s = thread_cpu_s() - began_s;
        least_s = MIN(least_s, took_s);
        free(retained);
    }
    return least_s / count;
}

static void a_sphere_costs_no_more_among_many(void **state)
{
    (void)state;
    assert_true(cost_of_a_sphere_s(SPHERES_MAX) < 8 * cost_of_a_sphere_s(SPHERES_MAX / 32));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spheres_are_replaced_ended_and_outlived),
        cmocka_unit_test(a_sphere_costs_no_more_among_many),
        cmocka_unit_test(streams_leave_room_in_the_ring),
        cmocka_unit_test(held_streams_leave_room_in_the_schedule),
        cmocka_unit_test(streams_go_on_when_even_shedding_is_too_slow),
        cmocka_unit_test(a_backlog_loses_only_stale_streams_and_the_log_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
