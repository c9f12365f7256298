#include "jack/client.h"

#include <assert.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/log.h"
#include "base/monotonic.h"
#include "base/numbers.h"
#include "jack/autoconnect.h"
#include "jack/pipewire.h"
#include "jack/port_latency.h"

enum {
    RETRY_MS = 250,
    LOOK_AGAIN_MS = 200,
    WATCH_MS = 2000,
    FIRST_TRY_MS = 500,
    LEAVE_MS = 1000,
    SHUTDOWN_MS = 1000,
    PATTERN_RING_ITEMS = 4
};

/* Without periods for this long the server counts as stalled, and for this long as dead: PipeWire
 * can go without a word. */
#define STALLED_S 1.0
#define DEAD_S 5.0

struct client {
    char name[NAME_SIZE], server[CONFIG_TEXT_SIZE];
    struct client_setup setup;
    struct process process;
    struct autoconnect autoconnect;
    struct ring *patterns; /* from the main thread, which tries again when it is full */
    struct error last_error;

    pthread_t thread;
    /* Eventfds. */
    int wake;        /* to the thread */
    int tried, left; /* from it: after its first try, and at its end */
    _Atomic bool started, stopping, lost, restart_wanted, timebase_wanted;
    _Atomic int64_t joined_ns; /* when periods were last to begin; 0 while not joined */
};

static void say_nothing(const char *text)
{
    (void)text;
}

static bool await(int event, int milliseconds)
{
    eventfd_t count;
    return poll(&(struct pollfd){event, POLLIN}, 1, milliseconds) > 0 &&
           eventfd_read(event, &count) == 0;
}

static void nudge(void *context)
{
    const struct client *client = context;
    eventfd_write(client->wake, 1);
}

/* jackd2's jack_client_close cancels the thread that calls this, and then takes a lock. A stopping
 * server still has that thread work under the same lock, and if it is cancelled there, the close
 * never returns. So it is left to end by itself, which it does when the server hangs up. */
static void on_shutdown(void *context)
{
    struct client *client = context;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    client->lost = true;
    nudge(client);
}

static void on_shutdown_with_reason(jack_status_t code, const char *reason, void *context)
{
    (void)code;
    (void)reason;
    on_shutdown(context);
}

static int on_rate(jack_nframes_t rate_hz, void *context)
{
    struct client *client = context;
    if (rate_hz)
        client->process.server_rate_hz = (int)rate_hz;
    nudge(client);
    return 0;
}

static int on_xrun(void *context)
{
    const struct client *client = context;
    client->setup.live_stats->xruns++;
    return 0;
}

static void on_freewheel(int starting, void *context)
{
    struct client *client = context;
    client->joined_ns = monotonic_ns();
    client->process.freewheeling = starting;
}

static void on_port(jack_port_id_t id, int registered, void *context)
{
    struct client *client = context;
    const jack_port_t *port = registered ? jack_port_by_id(client->process.jack, id) : NULL;
    const char *name = port ? jack_port_name(port) : NULL;
    if (name)
        autoconnect_note_new_port(&client->autoconnect, name);
    nudge(client);
}

static void on_connection(jack_port_id_t from, jack_port_id_t to, int connected, void *context)
{
    (void)from;
    (void)to;
    (void)connected;
    nudge(context);
}

static void on_latency(jack_latency_callback_mode_t mode, void *context)
{
    (void)mode;
    nudge(context);
}

/* A new engine goes on from the old one's state, with a new mixer. */
static bool restart(struct client *client, int rate_hz, struct error *error)
{
    process_pause(&client->process);
    return prepare_process(&client->process, &client->setup, rate_hz,
                           engine_inbox_change_rate(client->setup.engine_inbox, rate_hz), error);
}

static void log_once(struct client *client, enum log_level level, const struct error *error)
{
    if (!client->stopping && strcmp(error->text, client->last_error.text) != 0)
        log_print(level, "%s", error->text);
    client->last_error = *error;
}

/* PipeWire tells the card's rate only to an active client, and forgets it for a new one. So the
 * client stays, and the rate is believed once a period has run. */
static void follow_rate(struct client *client)
{
    const int rate_hz = client->process.server_rate_hz;
    struct error error;
    if (!client->process.thread_id || rate_hz == client->process.ready_rate_hz)
        return;
    if (rate_hz < RATE_MIN_HZ || rate_hz > RATE_MAX_HZ) {
        error_set(&error, "JACK runs at %d Hz; start it at a rate from %d to %d", rate_hz,
                  RATE_MIN_HZ, RATE_MAX_HZ);
        log_once(client, LOG_LEVEL_ERROR, &error);
    } else if (restart(client, rate_hz, &error)) {
        log_print(LOG_LEVEL_INFO, "the sample rate is now %d Hz", rate_hz);
    } else {
        log_once(client, LOG_LEVEL_ERROR, &error);
    }
}

static bool activate(struct client *client, struct error *error)
{
    struct process *process = &client->process;
    jack_client_t *jack = process->jack;
    if (!prepare_ports(process, &client->setup, error))
        return false;
    client->setup.live_stats->period_frames = (int)jack_get_buffer_size(jack);
    named_inputs_rejoin(&process->named_inputs);
    process->thread_id = 0;
    process->freewheeling = false;
    jack_set_process_callback(jack, process_callback, process);
    jack_set_sample_rate_callback(jack, on_rate, client);
    jack_set_xrun_callback(jack, on_xrun, client);
    jack_set_freewheel_callback(jack, on_freewheel, client);
    jack_set_port_registration_callback(jack, on_port, client);
    jack_set_port_connect_callback(jack, on_connection, client);
    jack_set_latency_callback(jack, on_latency, client);
    return jack_activate(jack) == 0 ||
           error_set(error, "JACK would not activate the client; see the server's messages");
}

static double seconds_without_periods(const struct client *client)
{
    const int64_t joined_ns = client->joined_ns,
                  period_at_ns = client->process.timeline.period_at_ns;
    return (double)(monotonic_ns() - MAX(joined_ns, period_at_ns)) * 1e-9;
}

/* JACK says that it is real-time even when the system has refused it, so the thread is asked. */
static void note_priority(struct client *client)
{
    struct sched_param scheduling;
    if (client->process.thread_id && sched_getparam(client->process.thread_id, &scheduling) == 0)
        client->setup.live_stats->priority = scheduling.sched_priority;
}

static void stay_joined(struct client *client)
{
    struct live_stats *live_stats = client->setup.live_stats;
    log_print(LOG_LEVEL_INFO, "joined JACK as %s, at %d Hz with periods of %d frames",
              jack_get_client_name(client->process.jack), client->process.server_rate_hz,
              live_stats->period_frames);
    client->joined_ns = monotonic_ns();
    *client->last_error.text = '\0';
    autoconnect_rejoin(&client->autoconnect);
    struct declared_latency declared_latency = {0};
    bool nudged = false; /* JACK may tell of a change a period before the graph shows it */
    while (!client->stopping && !client->lost &&
           (client->process.freewheeling || seconds_without_periods(client) < DEAD_S)) {
        while (ring_pop(client->patterns, &client->autoconnect.patterns))
            continue;
        const bool has_played = client->process.thread_id;
        note_priority(client);
        follow_rate(client);
        port_latency_read(&client->process);
        port_latency_declare(&client->process, &declared_latency);
        leader_hold_timebase(&client->process.leader, client->timebase_wanted);
        const bool unsettled = autoconnect_poll(&client->autoconnect, &client->process);
        nudged = await(client->wake, unsettled || nudged || !has_played ? LOOK_AGAIN_MS : WATCH_MS);
    }
    if (client->stopping)
        leader_leave(&client->process.leader);
    else
        log_print(LOG_LEVEL_WARNING, "JACK has gone");
    live_stats->priority = live_stats->input_connections = live_stats->output_connections = 0;
    live_stats->capture_latency_frames = live_stats->playback_latency_frames = 0;
    live_stats->unmatched_input = live_stats->unmatched_output = (struct unmatched_item){0};
}

static bool open_client(struct client *client, struct error *error)
{
    const jack_options_t options = JackNoStartServer | (*client->server ? JackServerName : 0);
    jack_status_t status;
    client->lost = false;
    jack_client_t *jack = jack_client_open(client->name, options, &status, client->server);
    client->process.jack = jack;
    client->process.server_rate_hz = jack ? (int)jack_get_sample_rate(jack) : 0;
    eventfd_write(client->tried, 1);
    if (!jack)
        return error_set(
            error, "waiting for a JACK server. Under PipeWire, start terrasongd through pw-jack");
    /* jackd2 calls the first of these two, and PipeWire only the second. */
    jack_on_info_shutdown(jack, on_shutdown_with_reason, client);
    jack_on_shutdown(jack, on_shutdown, client);
    return true;
}

/* A server that refuses us may be stopping, and then it is safe to close only after on_shutdown. */
static void await_shutdown(struct client *client)
{
    const int64_t end_ns = monotonic_ns() + SHUTDOWN_MS * INT64_C(1000000);
    while (!client->lost && !client->stopping && monotonic_ns() < end_ns)
        await(client->wake, LOOK_AGAIN_MS);
}

static void *keep_joined(void *context)
{
    struct client *client = context;
    while (!client->stopping) {
        struct error error;
        const bool opened = open_client(client, &error);
        while (!client->started && !client->stopping)
            await(client->wake, WATCH_MS);
        const bool joined = opened && !client->stopping && activate(client, &error);
        if (joined)
            stay_joined(client);
        else if (opened)
            await_shutdown(client);
        if (client->lost || client->stopping)
            client->joined_ns = 0;
        if (opened)
            jack_client_close(client->process.jack);
        client->process.in_callback = false; /* jackd2 may cancel the thread in the middle of one */
        client->joined_ns = 0;
        if (client->stopping)
            break;
        const bool refused = opened && !joined && !client->lost;
        if (refused || !opened)
            log_once(client, refused ? LOG_LEVEL_ERROR : LOG_LEVEL_INFO, &error);
        if (!opened && client->restart_wanted && client->process.rate_hz &&
            !restart(client, client->process.rate_hz, &error))
            log_print(LOG_LEVEL_ERROR, "%s", error.text);
        await(client->wake, refused ? WATCH_MS : RETRY_MS);
    }
    eventfd_write(client->left, 1);
    return NULL;
}

static void release(struct client *client)
{
    mixer_free(client->process.mixer);
    file_input_free(client->process.file_input);
    named_inputs_end_files(&client->process.named_inputs);
    ring_free(client->patterns);
    ring_free(client->autoconnect.new_ports);
    close(client->wake);
    close(client->tried);
    close(client->left);
    free(client);
}

struct client *client_new(const struct settings *settings)
{
    struct client *client = calloc(1, sizeof *client);
    if (!client)
        return NULL;
    snprintf(client->name, sizeof client->name, "%s", settings_text(settings, PARAM_JACK_NAME));
    snprintf(client->server, sizeof client->server, "%s",
             settings_text(settings, PARAM_JACK_SERVER));
    client->patterns = ring_new(sizeof(struct port_patterns), PATTERN_RING_ITEMS);
    client->autoconnect.new_ports = ring_new(sizeof(uint64_t), NEW_PORT_RING_ITEMS);
    client->wake = eventfd(0, EFD_CLOEXEC);
    client->tried = eventfd(0, EFD_CLOEXEC);
    client->left = eventfd(0, EFD_CLOEXEC);
    pipewire_leave_quantum_free();
    /* The library would print on every try, and from the JACK thread. */
    jack_set_error_function(say_nothing);
    jack_set_info_function(say_nothing);
    if (!client->patterns || !client->autoconnect.new_ports || client->wake < 0 ||
        client->tried < 0 || client->left < 0 ||
        pthread_create(&client->thread, NULL, keep_joined, client) != 0) {
        release(client);
        return NULL;
    }
    pthread_setname_np(client->thread, "jack-client");
    return client;
}

int client_await_rate(struct client *client)
{
    await(client->tried, FIRST_TRY_MS);
    const int rate_hz = client->process.server_rate_hz;
    return rate_hz >= RATE_MIN_HZ && rate_hz <= RATE_MAX_HZ ? rate_hz : 0;
}

bool client_start(struct client *client, const struct client_setup *setup, struct error *error)
{
    assert(!client->started);
    client->setup = *setup;
    client->process.engine_inbox = setup->engine_inbox;
    client->process.cues = setup->cues;
    client->process.live_stats = setup->live_stats;
    if (!prepare_process(&client->process, &client->setup, setup->rate_hz, 0, error))
        return false;
    client->started = true;
    nudge(client);
    return true;
}

bool client_free(struct client *client)
{
    if (!client)
        return true;
    client->stopping = true;
    nudge(client);
    if (!await(client->left, LEAVE_MS))
        return false;
    pthread_join(client->thread, NULL);
    release(client);
    return true;
}

bool client_set_patterns(struct client *client, const struct settings *settings)
{
    struct port_patterns patterns;
    autoconnect_read_patterns(&patterns, settings);
    if (!ring_room(client->patterns))
        return false;
    ring_push(client->patterns, &patterns);
    nudge(client);
    return true;
}

void client_want_restart(struct client *client, bool wanted)
{
    if (!atomic_exchange(&client->restart_wanted, wanted) && wanted)
        nudge(client);
}

void client_want_timebase(struct client *client, bool wanted)
{
    if (atomic_exchange(&client->timebase_wanted, wanted) != wanted)
        nudge(client);
}

enum jack_state client_state(const struct client *client)
{
    if (!client->joined_ns)
        return JACK_WAITING;
    if (client->process.freewheeling)
        return JACK_FREEWHEELING;
    if (seconds_without_periods(client) > STALLED_S)
        return JACK_STALLED;
    return client->process.thread_id && process_is_ready(&client->process) ? JACK_RUNNING
                                                                           : JACK_WAITING;
}

const struct timeline *client_timeline(const struct client *client)
{
    return &client->process.timeline;
}
