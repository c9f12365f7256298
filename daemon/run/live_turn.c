#include "run/live_turn.h"

#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "base/numbers.h"
#include "control/requests.h"

enum { PACKETS_PER_TURN = 64 };

/* Spheres and streams are sent for this long before the socket is heard again. */
#define BULK_SLICE_S 0.001
/* Streams may run this far beyond their share of a core, and then rest. */
#define STREAMS_BURST_S 0.012

/* Between periods the steady clock carries the time on, but never far beyond what was played. */
static void read_clock(struct live *live)
{
    struct server *server = live->server;
    const struct timeline *timeline = client_timeline(live->jack_client);
    const int64_t now_ns = monotonic_ns();
    const double played = (double)timeline->played_ns * 1e-9;
    const double limit =
        played + (played > 0 ? (double)server->live_stats.period_frames / server->time.rate_hz : 0);
    const double running = (double)(now_ns - timeline->origin_ns) * 1e-9;
    live->clock_is_held = running > limit;
    live->seconds = MAX(live->seconds, MIN(running, limit));
    server->time.frame = (int64_t)(live->seconds * server->time.rate_hz);
    server->time.steady_s = (double)now_ns * 1e-9;
    server->time.played_s = played;
}

/* Runs after every message that comes in, so that no flood delays a beat. */
static void send_what_is_due(struct live *live)
{
    read_clock(live);
    const struct latency latency =
        latency_in_force(&live->server->live_stats, &live->server->settings);
    router_follow_latency(&live->server->router, &latency);
    server_collect(live->server);
    requests_take_gestures(live->server);
    router_release(&live->server->router, live->server->time.frame + 1);
}

static void take_postponed(void *context, const struct peer *peer, const struct message *message)
{
    if (requests_admit(context, peer))
        requests_take(context, peer, message);
}

/* A host that may only view gets no room among those that wait. */
static bool must_wait(const struct live *live)
{
    return settings_integer(&live->server->settings, PARAM_OSC_TIME_TAGS) &&
           time_tag_ahead_s(live->time_tag) > 0 &&
           access_level_of(&live->server->access, &live->sender) == ACCESS_CONTROL;
}

static void keep_priority(struct live *live)
{
    priority_keep(&live->priority, SENDER_PRIORITY, live->server->live_stats.priority);
}

/* Seconds until streams are within their budget again. */
static double streams_rest_s(const struct live *live)
{
    const struct cpu_budget *budget = &live->streams_budget;
    return budget->at_s + (budget->spent_s - STREAMS_BURST_S) / STREAMS_CORE_SHARE -
           live->server->time.steady_s;
}

/* Takes small steps for one slice of time, with any event that falls due between them. */
static void send_slice(struct live *live, bool (*step)(struct router *, int64_t))
{
    struct server *server = live->server;
    const double end_s = server->time.steady_s + BULK_SLICE_S;
    while (server->time.steady_s < end_s && step(&server->router, server->time.frame + 1))
        send_what_is_due(live);
    live->bulk_sent_s = server->time.steady_s;
}

static void send_bulk(struct live *live)
{
    struct server *server = live->server;
    send_slice(live, router_step_spheres);
    if (streams_rest_s(live) > 0) {
        stream_sender_note_overload(&server->router.streams);
        return;
    }
    const double began_cpu_s = thread_cpu_s();
    cpu_budget_spend(&live->streams_budget, server->time.steady_s, STREAMS_CORE_SHARE, 0);
    send_slice(live, router_step_streams);
    cpu_budget_spend(&live->streams_budget, server->time.steady_s, STREAMS_CORE_SHARE,
                     thread_cpu_s() - began_cpu_s);
}

/* A flood of messages leaves spheres and streams every other slice. */
static void go_on_sending(struct live *live)
{
    keep_priority(live);
    send_what_is_due(live);
    if (live->server->time.steady_s > live->bulk_sent_s + BULK_SLICE_S)
        send_bulk(live);
}

static void take_message(void *context, const struct message *message)
{
    struct live *live = context;
    struct error error;
    if (!must_wait(live)) {
        postponed_release(&live->postponed, take_postponed, live->server);
        requests_take(live->server, &live->sender, message);
    } else if (!postponed_add(&live->postponed, &live->sender, message, live->time_tag, &error)) {
        replies_fail(&live->server->replies, &live->sender, message->address, error.text);
    }
    go_on_sending(live);
}

static void take_fault(void *context, const char *address, const struct error *error)
{
    struct live *live = context;
    replies_fail(&live->server->replies, &live->sender, address, error->text);
    go_on_sending(live);
}

static void take_packets(struct live *live, int socket)
{
    for (int i = 0; i < PACKETS_PER_TURN && !live->server->quit; i++) {
        const ssize_t size = udp_receive(socket, live->packet, sizeof live->packet, &live->sender);
        if (size < 0)
            return;
        if (requests_admit(live->server, &live->sender))
            osc_decode_timed(live->packet, (size_t)size, &live->time_tag, take_message, take_fault,
                             live);
    }
}

static void take_signals(struct live *live)
{
    for (struct signalfd_siginfo signal; read(live->signals, &signal, sizeof signal) > 0;)
        if (signal.ssi_signo == SIGHUP)
            reloader_request(&live->server->reloader, &(struct peer){.kind = PEER_NOBODY});
        else
            live->server->quit = true;
}

static void follow_settings(struct live *live)
{
    struct server *server = live->server;
    if (server->targets_stale)
        targets_refresh(live->targets);
    live->patterns_stale |= server->config_is_new;
    server->targets_stale = server->config_is_new = false;
    if (live->patterns_stale)
        live->patterns_stale = !client_set_patterns(live->jack_client, &server->settings);
    targets_poll(live->targets);
    link_thread_follow_settings(&live->link_thread, &server->settings);
    client_want_timebase(
        live->jack_client,
        clock_leads(&live->server->settings, PARAM_CLOCK_SEND_TRANSPORT, CLOCK_SOURCE_TRANSPORT));
    client_want_restart(live->jack_client, reloader_holds_replaced_clips(&server->reloader));
}

/* Seconds until the next message or script line is due. */
static double time_to_next(const struct live *live, double line_s)
{
    const struct server *server = live->server;
    const struct router *router = &server->router;
    const int64_t event_frame = router_next_event_frame(router);
    const int64_t stream_frame = stream_sender_next_frame(&router->streams);
    if (event_frame <= server->time.frame)
        return 0;
    double wait_s = MIN((double)event_frame / server->time.rate_hz, line_s) - live->seconds;
    double stream_wait_s = (double)stream_frame / server->time.rate_hz - live->seconds;
    if (live->clock_is_held) {
        wait_s = server->live_stats.state == JACK_RUNNING ? TRICKLE_S : INFINITY;
        stream_wait_s = stream_frame <= server->time.frame ? 0 : INFINITY;
    }
    return MIN(wait_s, MAX(stream_wait_s, streams_rest_s(live)));
}

double live_take_turn(struct live *live)
{
    struct server *server = live->server;
    server->live_stats.state = client_state(live->jack_client);
    keep_priority(live);
    send_what_is_due(live);
    postponed_release(&live->postponed, take_postponed, server);
    send_bulk(live);
    const double line_s = script_player_poll(&live->script_player, live->seconds);
    follow_settings(live);
    const bool owes_more = server_poll(server);
    const double housekeeping_s = housekeeping_poll(&live->housekeeping);
    if (server->log_writer)
        log_writer_flush(server->log_writer);
    if (ring_count(server->commands) > 0)
        engine_inbox_wake(engine_thread_inbox(live->engine_thread));
    read_clock(live);
    const double rest = MIN(time_to_next(live, line_s), housekeeping_s - server->time.steady_s);
    const double postponed_s = postponed_wait_s(&live->postponed);
    if (router_trickle_is_cut_short(&server->router))
        return 0;
    return CLAMP(MIN(rest, postponed_s), 0, owes_more ? TRICKLE_S : 1);
}

void live_turn_and_wait(struct live *live, double longest_s)
{
    enum { WATCH_WAKE, WATCH_SIGNALS, WATCH_SOCKET, WATCH_LOOPBACK, WATCH_COUNT };
    struct pollfd watched[WATCH_COUNT] = {
        [WATCH_WAKE] = {live->wake, POLLIN},
        [WATCH_SIGNALS] = {live->signals, POLLIN},
        [WATCH_SOCKET] = {live->socket, POLLIN},
        [WATCH_LOOPBACK] = {live->second_loopback.socket, POLLIN}};
    const bool was_leaving = live->server->quit;
    const double rest = live_take_turn(live);
    const struct timespec timeout =
        timespec_of_seconds(live->server->quit && !was_leaving ? 0 : MIN(rest, longest_s));
    eventfd_t count;
    /* On the way out, the socket is no longer heard. */
    const nfds_t watched_count = was_leaving ? WATCH_SOCKET : WATCH_COUNT;
    if (ppoll(watched, watched_count, &timeout, NULL) <= 0)
        return;
    read_clock(live);
    if (watched[WATCH_WAKE].revents)
        eventfd_read(live->wake, &count);
    if (watched[WATCH_SIGNALS].revents)
        take_signals(live);
    if (watched[WATCH_SOCKET].revents)
        take_packets(live, live->socket);
    if (watched[WATCH_LOOPBACK].revents)
        take_packets(live, live->second_loopback.socket);
}
