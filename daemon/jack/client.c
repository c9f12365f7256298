#include "jack/client.h"

#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/log.h"
#include "base/monotonic.h"
#include "control/loaded_config.h"
#include "files/sofa.h"
#include "jack/autoconnect.h"

enum {
    RETRY_MS = 250,
    LOOK_AGAIN_MS = 200,
    WATCH_MS = 2000,
    FIRST_TRY_MS = 500,
    LEAVE_MS = 1000,
    PATTERN_RING_ITEMS = 4
};

/* Without periods for this long the server counts as stalled, and for this long as dead: PipeWire
 * can go without a word. */
#define STALLED_SECONDS 1.0
#define DEAD_SECONDS 5.0

struct jack_link {
    char name[NAME_SIZE], server[CONFIG_TEXT_SIZE];
    struct jack_kit kit;
    struct process process;
    struct autoconnect autoconnect;
    struct ring *patterns; /* from the main thread, which tries again when it is full */
    struct error last_complaint;

    pthread_t thread;
    int wake, tried,
        left; /* eventfds: to the thread; from it, after its first try and at its end */
    _Atomic int server_rate_hz;
    _Atomic bool started, stopping, lost;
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
    const struct jack_link *link = context;
    eventfd_write(link->wake, 1);
}

static void on_shutdown(void *context)
{
    struct jack_link *link = context;
    link->lost = true;
    nudge(link);
}

static void on_shutdown_with_reason(jack_status_t code, const char *reason, void *context)
{
    (void)code;
    (void)reason;
    on_shutdown(context);
}

static int on_rate(jack_nframes_t rate_hz, void *context)
{
    const struct jack_link *link = context;
    if (rate_hz && (int)rate_hz != link->server_rate_hz)
        on_shutdown(context);
    return 0;
}

static int on_xrun(void *context)
{
    const struct jack_link *link = context;
    link->kit.live_stats->xruns++;
    return 0;
}

static void on_freewheel(int starting, void *context)
{
    struct jack_link *link = context;
    link->joined_ns = monotonic_ns();
    link->process.freewheeling = starting;
}

static void on_port(jack_port_id_t id, int registered, void *context)
{
    struct jack_link *link = context;
    const jack_port_t *port = registered ? jack_port_by_id(link->process.client, id) : NULL;
    const char *name = port ? jack_port_name(port) : NULL;
    if (name)
        autoconnect_note_new_port(&link->autoconnect, name);
    nudge(link);
}

static void on_connection(jack_port_id_t from, jack_port_id_t to, int connected, void *context)
{
    (void)from;
    (void)to;
    (void)connected;
    nudge(context);
}

/* The mixer, and the music, for one rate. */
static bool equip(struct jack_link *link, int rate_hz, int64_t first_frame, struct error *error)
{
    struct process *process = &link->process;
    struct layout layout;
    struct head_filters *head;
    mixer_free(process->mixer);
    file_input_free(process->music);
    process->mixer = NULL;
    process->music = NULL;
    process->rate_hz = 0;
    if (first_frame < 0)
        return error_set(error, "out of memory");
    if (!loaded_config_layout(link->kit.config, rate_hz, &layout, &head, error))
        return false;
    process->mixer = mixer_new(&layout, head, rate_hz, first_frame);
    sofa_free(head);
    if (!process->mixer)
        return error_set(error, "out of memory");
    if (link->kit.music_path &&
        !(process->music = file_input_new(link->kit.music_path, rate_hz, error)))
        return false;
    process->channels = layout.channels;
    process->rate_hz = rate_hz;
    process->frame = process->first_frame = first_frame;
    return true;
}

static bool register_ports(struct process *process, struct error *error)
{
    for (int i = 0; i < 2 + process->channels; i++) {
        const bool is_input = i < 2;
        char name[NAME_SIZE];
        snprintf(name, sizeof name, is_input ? "in_%d" : "out_%d", is_input ? i + 1 : i - 1);
        jack_port_t *port = jack_port_register(process->client, name, JACK_DEFAULT_AUDIO_TYPE,
                                               is_input ? JackPortIsInput : JackPortIsOutput, 0);
        if (!port)
            return error_set(
                error, "JACK refuses the port %s; start the server with a higher --port-max", name);
        *(is_input ? &process->inputs[i] : &process->outputs[i - 2]) = port;
    }
    return true;
}

static bool activate(struct jack_link *link, struct error *error)
{
    struct process *process = &link->process;
    jack_client_t *client = process->client;
    const int rate_hz = link->server_rate_hz;
    if (rate_hz < RATE_MIN_HZ || rate_hz > RATE_MAX_HZ)
        return error_set(error, "JACK runs at %d Hz; start it at a rate from %d to %d", rate_hz,
                         RATE_MIN_HZ, RATE_MAX_HZ);
    if (rate_hz != process->rate_hz &&
        !equip(link, rate_hz, engine_thread_retune(link->kit.engine_thread, rate_hz), error))
        return false;
    if (!register_ports(process, error))
        return false;
    link->kit.live_stats->period_frames = (int)jack_get_buffer_size(client);
    process->thread_id = 0;
    process->freewheeling = false;
    /* jackd2 calls the first of these two, and PipeWire only the second. */
    jack_on_info_shutdown(client, on_shutdown_with_reason, link);
    jack_on_shutdown(client, on_shutdown, link);
    jack_set_process_callback(client, process_callback, process);
    jack_set_sample_rate_callback(client, on_rate, link);
    jack_set_xrun_callback(client, on_xrun, link);
    jack_set_freewheel_callback(client, on_freewheel, link);
    jack_set_port_registration_callback(client, on_port, link);
    jack_set_port_connect_callback(client, on_connection, link);
    return jack_activate(client) == 0 ||
           error_set(error, "JACK would not activate the client; see the server's messages");
}

static double seconds_without_periods(const struct jack_link *link)
{
    const int64_t joined_ns = link->joined_ns, period_at_ns = link->process.timeline.period_at_ns;
    return (double)(monotonic_ns() - (joined_ns > period_at_ns ? joined_ns : period_at_ns)) * 1e-9;
}

/* JACK says that it is real-time even when the system has refused it, so the thread is asked. */
static void note_priority(struct jack_link *link)
{
    struct sched_param scheduling;
    if (link->process.thread_id && sched_getparam(link->process.thread_id, &scheduling) == 0)
        link->kit.live_stats->priority = scheduling.sched_priority;
}

static void stay(struct jack_link *link)
{
    struct live_stats *live_stats = link->kit.live_stats;
    log_print(LOG_LEVEL_INFO, "joined JACK as %s, at %d Hz with periods of %d frames",
              jack_get_client_name(link->process.client), link->process.rate_hz,
              live_stats->period_frames);
    link->joined_ns = monotonic_ns();
    *link->last_complaint.text = '\0';
    autoconnect_rejoin(&link->autoconnect);
    bool nudged = false; /* JACK may tell of a change a period before the graph shows it */
    while (!link->stopping && !link->lost &&
           (link->process.freewheeling || seconds_without_periods(link) < DEAD_SECONDS)) {
        while (ring_pop(link->patterns, &link->autoconnect.patterns))
            continue;
        const bool has_played = link->process.thread_id;
        note_priority(link);
        const bool unsettled = autoconnect_poll(&link->autoconnect, &link->process);
        nudged = await(link->wake, unsettled || nudged || !has_played ? LOOK_AGAIN_MS : WATCH_MS);
    }
    if (!link->stopping)
        log_print(LOG_LEVEL_WARNING, "JACK has gone, or changed its rate");
    live_stats->priority = live_stats->input_connections = live_stats->output_connections = 0;
}

static bool open_client(struct jack_link *link, struct error *error)
{
    const jack_options_t options = JackNoStartServer | (*link->server ? JackServerName : 0);
    jack_status_t status;
    link->lost = false;
    link->process.client = jack_client_open(link->name, options, &status, link->server);
    link->server_rate_hz =
        link->process.client ? (int)jack_get_sample_rate(link->process.client) : 0;
    eventfd_write(link->tried, 1);
    return link->process.client ||
           error_set(error,
                     "waiting for a JACK server. Under PipeWire, start terrasongd through pw-jack");
}

static void *keep_joined(void *context)
{
    struct jack_link *link = context;
    while (!link->stopping) {
        struct error error = {""};
        const bool opened = open_client(link, &error);
        while (!link->started && !link->stopping)
            await(link->wake, WATCH_MS);
        if (opened && !link->stopping && activate(link, &error))
            stay(link);
        if (link->lost || link->stopping)
            link->joined_ns = 0;
        if (opened)
            jack_client_close(link->process.client);
        link->joined_ns = 0;
        if (!link->stopping && *error.text && strcmp(error.text, link->last_complaint.text) != 0)
            log_print(opened ? LOG_LEVEL_ERROR : LOG_LEVEL_INFO, "%s", error.text);
        link->last_complaint = error;
        if (!link->stopping)
            await(link->wake, opened && *error.text ? WATCH_MS : RETRY_MS);
    }
    eventfd_write(link->left, 1);
    return NULL;
}

static void release(struct jack_link *link)
{
    mixer_free(link->process.mixer);
    file_input_free(link->process.music);
    ring_free(link->patterns);
    ring_free(link->autoconnect.new_ports);
    close(link->wake);
    close(link->tried);
    close(link->left);
    free(link);
}

struct jack_link *jack_link_new(const struct settings *settings)
{
    struct jack_link *link = calloc(1, sizeof *link);
    if (!link)
        return NULL;
    snprintf(link->name, sizeof link->name, "%s", settings_text(settings, PARAM_JACK_NAME));
    snprintf(link->server, sizeof link->server, "%s", settings_text(settings, PARAM_JACK_SERVER));
    link->patterns = ring_new(sizeof(struct port_patterns), PATTERN_RING_ITEMS);
    link->autoconnect.new_ports = ring_new(sizeof(uint64_t), NEW_PORT_RING_ITEMS);
    link->wake = eventfd(0, EFD_CLOEXEC);
    link->tried = eventfd(0, EFD_CLOEXEC);
    link->left = eventfd(0, EFD_CLOEXEC);
    /* The library would print on every try, and from the JACK thread. */
    jack_set_error_function(say_nothing);
    jack_set_info_function(say_nothing);
    if (!link->patterns || !link->autoconnect.new_ports || link->wake < 0 || link->tried < 0 ||
        link->left < 0 || pthread_create(&link->thread, NULL, keep_joined, link) != 0) {
        release(link);
        return NULL;
    }
    pthread_setname_np(link->thread, "jack-link");
    return link;
}

int jack_link_await_rate(struct jack_link *link)
{
    await(link->tried, FIRST_TRY_MS);
    const int rate_hz = link->server_rate_hz;
    return rate_hz >= RATE_MIN_HZ && rate_hz <= RATE_MAX_HZ ? rate_hz : 0;
}

bool jack_link_start(struct jack_link *link, const struct jack_kit *kit, struct error *error)
{
    link->kit = *kit;
    link->process.engine_thread = kit->engine_thread;
    link->process.cues = kit->cues;
    link->process.live_stats = kit->live_stats;
    if (!equip(link, kit->rate_hz, 0, error))
        return false;
    link->started = true;
    nudge(link);
    return true;
}

bool jack_link_free(struct jack_link *link)
{
    if (!link)
        return true;
    link->stopping = true;
    nudge(link);
    if (!await(link->left, LEAVE_MS))
        return false;
    pthread_join(link->thread, NULL);
    release(link);
    return true;
}

bool jack_link_set_patterns(struct jack_link *link, const struct settings *settings)
{
    struct port_patterns patterns;
    snprintf(patterns.inputs, sizeof patterns.inputs, "%s",
             settings_text(settings, PARAM_JACK_INPUTS));
    snprintf(patterns.outputs, sizeof patterns.outputs, "%s",
             settings_text(settings, PARAM_JACK_OUTPUTS));
    if (!ring_room(link->patterns))
        return false;
    ring_push(link->patterns, &patterns);
    nudge(link);
    return true;
}

enum jack_state jack_link_state(const struct jack_link *link)
{
    if (!link->joined_ns)
        return JACK_WAITING;
    if (link->process.freewheeling)
        return JACK_FREEWHEELING;
    if (seconds_without_periods(link) > STALLED_SECONDS)
        return JACK_STALLED;
    return link->process.thread_id ? JACK_RUNNING : JACK_WAITING;
}

const struct timeline *jack_link_timeline(const struct jack_link *link)
{
    return &link->process.timeline;
}
