#include "run/live.h"

#include <errno.h>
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
#include "run/live_turn.h"
#include "run/systemd.h"

#define LAST_SAVE_S 1.2
#define EXIT_S 2.6

static volatile sig_atomic_t status_at_deadline = EXIT_DONE;

static void exit_at_once(int signal_number)
{
    (void)signal_number;
    _exit(status_at_deadline);
}

/* No frozen server, name server or disk may keep the daemon from ending. */
static void set_exit_deadline(void)
{
    const struct timespec left = timespec_of_seconds(EXIT_S);
    signal(SIGALRM, exit_at_once);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {left.tv_sec, left.tv_nsec / 1000}},
              NULL);
}

static void serve(struct live *live)
{
    struct server *server = live->server;
    prctl(PR_SET_TIMERSLACK, 1);
    log_never_wait();
    if (server->log_writer)
        log_writer_begin(server->log_writer);
    systemd_notify("READY=1");
    while (!server->quit)
        live_turn_and_wait(live, INFINITY);
    set_exit_deadline();
    systemd_notify("STOPPING=1");
    housekeeping_autosave(&live->housekeeping);
    for (const double end = monotonic_seconds() + LAST_SAVE_S;
         server->state_store.count && monotonic_seconds() < end;)
        live_turn_and_wait(live, TRICKLE_S);
}

static bool open_socket(struct live *live, const struct settings *settings, struct error *error)
{
    struct peer local;
    peer_parse(&local, settings_text(settings, PARAM_OSC_BIND));
    local.port = (uint16_t)settings_integer(settings, PARAM_OSC_PORT);
    live->socket = udp_listen(&local, error);
    if (live->socket < 0) {
        const bool in_use = errno == EADDRINUSE;
        const struct error cause = *error;
        return error_set(
            error, "%s; %s", cause.text,
            in_use ? "stop the other terrasongd or whatever holds the port, or choose another with "
                     "--port"
                   : "give --bind an address of this machine, and --port a port from 1024 up");
    }
    live->second_loopback = second_loopback_open(&local, udp_listen);
    if (!peer_is_loopback(&local) && !*settings_text(settings, PARAM_OSC_ALLOW_CONTROL) &&
        !*settings_text(settings, PARAM_OSC_ALLOW_VIEW))
        log_print(
            LOG_LEVEL_WARNING,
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

static bool start_server(struct live *live, const struct options *options, struct config *config,
                         struct error *error)
{
    sigset_t set;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGINT, exit_at_once);
    signal(SIGTERM, exit_at_once);
    mask_signals(SIG_BLOCK, true, &set);
    live->signals = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
    live->wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (open_socket(live, &config->settings, error) &&
        (live->signals < 0 || live->wake < 0 ||
         !(live->jack_client = client_new(&config->settings))))
        error_set(error, "cannot start: %s", strerror(errno));
    if (!live->jack_client) {
        config_free(config);
        return false;
    }
    const int server_rate_hz = client_await_rate(live->jack_client);
    live->server = server_new(options, config, server_rate_hz ? server_rate_hz : DEFAULT_RATE_HZ,
                              live->socket, live->wake, error);
    if (!live->server)
        return false;
    live->server->router.second_loopback = live->second_loopback;
    mask_signals(SIG_UNBLOCK, false, &set);
    const bool loaded = server_load(live->server, error);
    mask_signals(SIG_BLOCK, false, &set);
    return loaded;
}

static bool start_threads(struct live *live, struct error *error)
{
    struct server *server = live->server;
    server->started_s = monotonic_seconds();
    live->targets = targets_new(&server->router, live->wake);
    const struct engine_thread_links links = {.commands = server->commands,
                                              .midi = server->midi,
                                              .outputs = server->engine,
                                              .live_stats = &server->live_stats,
                                              .wake_main = live->wake};
    live->engine_thread = engine_thread_new(&server->reloader.loaded_config.engine_config,
                                            server->time.rate_hz, links);
    if (!live->targets || !live->engine_thread)
        return error_set(error, "out of memory");
    housekeeping_init(&live->housekeeping, server, live->engine_thread);
    struct engine_inbox *inbox = engine_thread_inbox(live->engine_thread);
    live->script_player = (struct script_player){.server = server, .timed = inbox->timed};
    const struct link_thread_ends ends = {.timeline = client_timeline(live->jack_client),
                                          .steady_board = &server->engine_stats.steady_board,
                                          .reports = inbox->clock_reports,
                                          .live_stats = &server->live_stats};
    if (!link_thread_start(&live->link_thread, ends))
        return error_set(error, "out of memory");
    live_take_turn(live);
    const struct client_setup setup = {.config = server->reloader.first_config,
                                       .input_path = server->options->input,
                                       .named_files = &server->options->named_files,
                                       .rate_hz = server->time.rate_hz,
                                       .engine_inbox = inbox,
                                       .steady_board = &server->engine_stats.steady_board,
                                       .cues = server->engine.cues,
                                       .live_stats = &server->live_stats};
    return client_start(live->jack_client, &setup, error);
}

static bool stop(struct live *live, bool good, struct error *error)
{
    struct error later;
    priority_give_up(&live->priority);
    link_thread_stop(&live->link_thread);
    if (!client_free(live->jack_client)) {
        log_print(good ? LOG_LEVEL_WARNING : LOG_LEVEL_ERROR, "%s",
                  good ? "JACK does not answer; stopping without it" : error->text);
        if (live->server)
            log_writer_close(live->server->log_writer, &later);
        _exit(good ? EXIT_DONE : EXIT_FAILED);
    }
    engine_thread_free(live->engine_thread);
    good &= server_free(live->server, good ? error : &later);
    targets_free(live->targets);
    postponed_clear(&live->postponed);
    close(live->socket);
    second_loopback_close(&live->second_loopback);
    close(live->wake);
    close(live->signals);
    free(live);
    return good;
}

bool live_run(const struct options *options, struct config *config, struct error *error)
{
    struct live *live = calloc(1, sizeof *live);
    if (!live) {
        config_free(config);
        return error_set(error, "out of memory");
    }
    const bool started = start_server(live, options, config, error) && start_threads(live, error);
    if (started)
        serve(live);
    const bool good = started && housekeeping_saved(&live->housekeeping, error);
    if (!good)
        status_at_deadline = EXIT_FAILED;
    return stop(live, good, error);
}
