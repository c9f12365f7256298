#include "run/live.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/log.h"
#include "base/monotonic.h"
#include "base/numbers.h"
#include "control/requests.h"
#include "control/script_player.h"
#include "jack/client.h"
#include "net/udp.h"
#include "run/housekeeping.h"
#include "run/systemd.h"
#include "send/targets.h"

enum { PACKETS_PER_TURN = 64 };

#define TRICKLE_SECONDS 0.004
#define LAST_SAVE_SECONDS 1.2
#define EXIT_SECONDS 2.6

struct live {
    int socket, wake, signals;
    struct hub *hub;
    struct runner *runner;
    struct jack_link *link;
    struct targets *targets;
    struct chores chores;
    struct prompter prompter;
    bool patterns_stale;

    double seconds;     /* the present, on the engine's time line */
    bool clock_is_held; /* JACK's next period is overdue */
    struct peer sender;
    uint8_t packet[OSC_PACKET_BYTES_MAX];
};

/* Between periods the steady clock carries the time on, but never far beyond what was played. */
static void read_clock(struct live *live)
{
    struct hub *hub = live->hub;
    const struct timeline *timeline = jack_link_timeline(live->link);
    const int64_t now_ns = monotonic_ns();
    const double played = (double)timeline->played_ns * 1e-9;
    const double limit =
        played + (played > 0 ? (double)hub->health.period_frames / hub->post.rate_hz : 0);
    const double running = (double)(now_ns - timeline->origin_ns) * 1e-9;
    live->clock_is_held = running > limit;
    live->seconds = MAX(live->seconds, MIN(running, limit));
    hub_set_time(hub, (int64_t)(live->seconds * hub->post.rate_hz), (double)now_ns * 1e-9, played);
}

/* Runs after every message that comes in, so that no flood delays a beat. */
static void send_what_is_due(struct live *live)
{
    read_clock(live);
    hub_collect(live->hub);
    post_release(&live->hub->post, live->hub->post.frame + 1);
}

static void take_message(void *context, const struct message *message)
{
    struct live *live = context;
    requests_take(live->hub, &live->sender, message);
    send_what_is_due(live);
}

static void take_fault(void *context, const char *address, const struct problem *problem)
{
    struct live *live = context;
    hub_fail(live->hub, &live->sender, address, problem->text);
    send_what_is_due(live);
}

static void take_packets(struct live *live)
{
    for (int i = 0; i < PACKETS_PER_TURN && !live->hub->quit; i++) {
        const ssize_t size =
            udp_receive(live->socket, live->packet, sizeof live->packet, &live->sender);
        if (size < 0)
            return;
        if (requests_admit(live->hub, &live->sender))
            osc_decode(live->packet, (size_t)size, take_message, take_fault, live);
    }
}

static void take_signals(struct live *live)
{
    for (struct signalfd_siginfo signal; read(live->signals, &signal, sizeof signal) > 0;)
        if (signal.ssi_signo == SIGHUP)
            reloads_request(&live->hub->reloads, &(struct peer){.kind = PEER_NOBODY});
        else
            live->hub->quit = true;
}

static void follow_settings(struct live *live)
{
    struct hub *hub = live->hub;
    if (hub->targets_stale)
        targets_refresh(live->targets);
    live->patterns_stale |= hub->config_is_new;
    hub->targets_stale = hub->config_is_new = false;
    if (live->patterns_stale)
        live->patterns_stale = !jack_link_set_patterns(live->link, &hub->settings);
    targets_tend(live->targets);
}

/* Seconds until the next message or script line is due. */
static double time_to_next(const struct live *live, double line_seconds)
{
    const struct hub *hub = live->hub;
    const double due = (double)schedule_next_frame(hub->post.schedule) / hub->post.rate_hz;
    if (live->clock_is_held)
        return hub->health.state == JACK_RUNNING ? TRICKLE_SECONDS : INFINITY;
    return MIN(due, line_seconds) - live->seconds;
}

/* Does all that can be done now, and returns for how long there is nothing more. */
static double take_turn(struct live *live)
{
    struct hub *hub = live->hub;
    hub->health.state = jack_link_state(live->link);
    send_what_is_due(live);
    const double line_seconds = prompter_tend(&live->prompter, live->seconds);
    follow_settings(live);
    const bool owes_more = hub_tend(hub);
    const double chores_seconds = chores_tend(&live->chores);
    if (hub->recorder)
        recorder_flush(hub->recorder);
    if (ring_room(hub->commands) < COMMAND_RING_ITEMS)
        runner_wake(live->runner);
    read_clock(live);
    const double rest =
        MIN(time_to_next(live, line_seconds), chores_seconds - hub->post.steady_seconds);
    return CLAMP(rest, 0, owes_more ? TRICKLE_SECONDS : 1);
}

static void turn_and_wait(struct live *live, double longest_seconds)
{
    struct pollfd watched[] = {
        {live->wake, POLLIN}, {live->signals, POLLIN}, {live->socket, POLLIN}};
    const bool was_leaving = live->hub->quit;
    const double rest = take_turn(live);
    const struct timespec timeout =
        timespec_of_seconds(live->hub->quit && !was_leaving ? 0 : MIN(rest, longest_seconds));
    eventfd_t count;
    if (ppoll(watched, COUNT_OF(watched) - was_leaving, &timeout, NULL) <= 0)
        return;
    read_clock(live);
    if (watched[0].revents)
        eventfd_read(live->wake, &count);
    if (watched[1].revents)
        take_signals(live);
    if (watched[2].revents)
        take_packets(live);
}

static void exit_at_once(int signal_number)
{
    (void)signal_number;
    _exit(EXIT_DONE);
}

/* No frozen server, name server or disk may keep the daemon from ending. */
static void set_exit_deadline(void)
{
    const struct timespec left = timespec_of_seconds(EXIT_SECONDS);
    signal(SIGALRM, exit_at_once);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {left.tv_sec, left.tv_nsec / 1000}},
              NULL);
}

static void serve(struct live *live)
{
    struct hub *hub = live->hub;
    prctl(PR_SET_TIMERSLACK, 1);
    notice_never_wait();
    if (hub->recorder)
        recorder_begin(hub->recorder);
    service_notify("READY=1");
    while (!hub->quit)
        turn_and_wait(live, INFINITY);
    set_exit_deadline();
    service_notify("STOPPING=1");
    chores_autosave(&live->chores);
    for (const double end = monotonic_seconds() + LAST_SAVE_SECONDS;
         hub->saves.count && monotonic_seconds() < end;)
        turn_and_wait(live, TRICKLE_SECONDS);
}

static bool open_socket(struct live *live, const struct settings *settings, struct problem *problem)
{
    struct peer local;
    peer_parse(&local, settings_text(settings, PARAM_OSC_BIND));
    local.port = (uint16_t)settings_integer(settings, PARAM_OSC_PORT);
    live->socket = udp_listen(&local, problem);
    if (live->socket < 0) {
        const bool in_use = errno == EADDRINUSE;
        const struct problem cause = *problem;
        return problem_set(
            problem, "%s; %s", cause.text,
            in_use ? "stop the other terrasongd or whatever holds the port, or choose another with "
                     "--port"
                   : "give --bind an address of this machine, and --port a port from 1024 up");
    }
    if (!peer_is_loopback(&local) && !*settings_text(settings, PARAM_OSC_ALLOW_CONTROL) &&
        !*settings_text(settings, PARAM_OSC_ALLOW_VIEW))
        notice(
            NOTICE_WARNING,
            "no other host is allowed in yet; list them in allow_control or allow_view in [osc]");
    return true;
}

/* Every thread is started with the signals blocked. While the pools load there is nothing to lose,
 * so the main thread lets the stopping signals through, to end the daemon at once. */
static void mask_signals(int how, bool with_reload, sigset_t *set)
{
    sigemptyset(set);
    sigaddset(set, SIGINT);
    sigaddset(set, SIGTERM);
    if (with_reload)
        sigaddset(set, SIGHUP);
    pthread_sigmask(how, set, NULL);
}

static bool start_hub(struct live *live, const struct options *options, struct config *config,
                      struct problem *problem)
{
    sigset_t set;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGINT, exit_at_once);
    signal(SIGTERM, exit_at_once);
    mask_signals(SIG_BLOCK, true, &set);
    live->signals = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
    live->wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (open_socket(live, &config->settings, problem) &&
        (live->signals < 0 || live->wake < 0 || !(live->link = jack_link_new(&config->settings))))
        problem_set(problem, "cannot start: %s", strerror(errno));
    if (!live->link) {
        config_free(config);
        return false;
    }
    const int server_rate_hz = jack_link_await_rate(live->link);
    live->hub = hub_new(options, config, server_rate_hz ? server_rate_hz : DEFAULT_RATE_HZ,
                        live->socket, live->wake, problem);
    if (!live->hub)
        return false;
    mask_signals(SIG_UNBLOCK, false, &set);
    const bool loaded = hub_load(live->hub, problem);
    mask_signals(SIG_BLOCK, false, &set);
    return loaded;
}

static bool start_threads(struct live *live, struct problem *problem)
{
    struct hub *hub = live->hub;
    hub->started_seconds = monotonic_seconds();
    live->targets = targets_new(&hub->post, live->wake);
    live->runner =
        runner_new(&hub->reloads.show.setup, hub->post.rate_hz,
                   (struct runner_links){hub->commands, hub->engine, &hub->health, live->wake});
    if (!live->targets || !live->runner)
        return problem_set(problem, "out of memory");
    chores_init(&live->chores, hub, live->runner);
    live->prompter = (struct prompter){hub, runner_timed(live->runner)};
    take_turn(live);
    const struct jack_kit kit = {hub->reloads.first_config, hub->options->input,
                                 hub->post.rate_hz,         live->runner,
                                 hub->engine.cues,          &hub->health};
    return jack_link_start(live->link, &kit, problem);
}

static bool stop(struct live *live, bool good, struct problem *problem)
{
    struct problem later;
    if (!jack_link_free(live->link)) {
        notice(good ? NOTICE_WARNING : NOTICE_ERROR, "%s",
               good ? "JACK does not answer; stopping without it" : problem->text);
        if (live->hub)
            recorder_close(live->hub->recorder, &later);
        _exit(good ? EXIT_DONE : EXIT_FAILED);
    }
    runner_free(live->runner);
    good &= hub_free(live->hub, good ? problem : &later);
    targets_free(live->targets);
    close(live->socket);
    close(live->wake);
    close(live->signals);
    free(live);
    return good;
}

bool live_run(const struct options *options, struct config *config, struct problem *problem)
{
    struct live *live = calloc(1, sizeof *live);
    if (!live) {
        config_free(config);
        return problem_set(problem, "out of memory");
    }
    const bool started = start_hub(live, options, config, problem) && start_threads(live, problem);
    if (started)
        serve(live);
    return stop(live, started, problem);
}
