#include "control/status.h"

#include "base/numbers.h"
#include "control/figures.h"
#include "control/warnings.h"
#include "schema/buses.h"
#include "schema/layout.h"

#define BYTES_PER_MEGABYTE (1024.0 * 1024.0)

#define REPORT(row, ...)                       \
    replies_send_event(&server->replies, peer, \
                       &(struct event){.sent = SENT_REPORT_##row, __VA_ARGS__})

static float counter(uint64_t count)
{
    return (float)(count % COUNTER_WRAP);
}

static void report_jack(struct server *server, const struct peer *peer)
{
    const struct live_stats *live_stats = &server->live_stats;
    REPORT(JACK, .texts = {jack_state_name(live_stats->state)});
    REPORT(RATE, .numbers = {server->time.rate_hz});
    REPORT(PERIOD, .numbers = {live_stats->period_frames});
    REPORT(PRIORITY, .numbers = {live_stats->priority});
    REPORT(LEAD_MS, .numbers = {1000.0 * live_stats->lead_frames / server->time.rate_hz});
    const double frame_ms = 1000.0 / server->time.rate_hz;
    REPORT(LATENCY_MS, .numbers = {frame_ms * live_stats->capture_latency_frames,
                                   frame_ms * live_stats->playback_latency_frames,
                                   frame_ms * live_stats->own_latency_frames});
    REPORT(INPUT_DB, .numbers = {server->engine_stats.input_db});
    REPORT(CONNECTIONS, .numbers = {live_stats->input_connections, live_stats->output_connections});
    REPORT(XRUNS, .numbers = {counter(live_stats->xruns)});
    REPORT(LOAD, .numbers = {figures_load_percent(server, 0.5), figures_load_percent(server, 0.999),
                             figures_load_percent(server, 1)});
    REPORT(LATE_CUES, .numbers = {counter(live_stats->late_cues)});
}

/* A render has no ports to measure. */
static void report_outputs(struct server *server, const struct peer *peer)
{
    struct layout layout;
    struct error error;
    int slot;
    if (server->live_stats.state == JACK_OFFLINE ||
        !layout_init(&layout, &server->settings, &slot, &error))
        return;
    for (int channel = 0; channel < layout.channels; channel++)
        REPORT(OUTPUT_DB, .numbers = {channel + 1, figures_output_db(server, channel)});
    for (int set = 1; set <= buses_count(&server->settings); set++)
        for (int channel = 0; channel < layout.channels; channel++)
            REPORT(BUS_DB, .texts = {buses_set_name(&server->settings, set)},
                   .numbers = {channel + 1,
                               figures_output_db(server, set * layout.channels + channel)});
    REPORT(SILENCE, .numbers = {figures_silent_s(server)});
}

static void report_drops(struct server *server, const struct peer *peer)
{
    struct drop_count drops[DROP_KINDS_MAX];
    const int count = figures_drops(server, drops);
    for (int i = 0; i < count; i++)
        REPORT(DROPS, .texts = {drops[i].what}, .numbers = {counter(drops[i].count)});
    REPORT(REFUSED, .numbers = {counter(server->replies.refusals)});
}

static void report_pools(struct server *server, const struct peer *peer)
{
    int members[MEMBERS_MAX];
    const int count =
        settings_list(&server->reloader.loaded_config.config->settings, SCOPE_POOL, members);
    for (int i = 0; i < count; i++) {
        const struct pool *pool = &server->reloader.loaded_config.pools->members[members[i]];
        char generator[NAME_SIZE];
        parameter_choice_name(parameter_of_slot(PARAM_POOL_GENERATOR), pool->generator, generator);
        REPORT(POOL, .texts = {pool->name, generator},
               .numbers = {pool->count, (double)pool->bytes / BYTES_PER_MEGABYTE});
    }
    REPORT(CLIP_MEMORY,
           .numbers = {(double)clip_store_bytes(server->reloader.store) / BYTES_PER_MEGABYTE});
}

static void report_client(struct server *server, const struct peer *peer, const char *name,
                          const char *address, const char *state, uint64_t drops)
{
    struct event event = {
        .sent = SENT_REPORT_CLIENT, .texts = {name, address}, .numbers = {counter(drops)}};
    snprintf(event.name, sizeof event.name, "%s", state);
    replies_send_event(&server->replies, peer, &event);
}

static void report_clients(struct server *server, const struct peer *peer)
{
    const struct settings *settings = &server->settings;
    char address[HOST_SIZE + PEER_TEXT_SIZE];
    bool has_destination[TARGETS_MAX] = {false};
    for (int i = 0; i < server->router.count; i++) {
        const struct destination *destination = server->router.destinations[i];
        const bool is_target = destination->kind == DESTINATION_TARGET;
        if (destination->kind == DESTINATION_LOG)
            continue;
        if (is_target)
            has_destination[destination->member] = true;
        peer_format(&destination->peer, address);
        report_client(server, peer,
                      is_target ? settings->names[SCOPE_TARGET][destination->member] : "", address,
                      destination->error ? "failing" : "sending", destination->drops);
    }
    for (int member = 0; member < TARGETS_MAX; member++) {
        if (!settings_has(settings, SCOPE_TARGET, member) || has_destination[member])
            continue;
        const bool enabled =
            server->router.socket >= 0 && settings_integer(settings, PARAM_TARGET_ENABLED + member);
        snprintf(address, sizeof address, "%s:%d",
                 settings_text(settings, PARAM_TARGET_HOST + member),
                 settings_integer(settings, PARAM_TARGET_PORT + member));
        report_client(server, peer, settings->names[SCOPE_TARGET][member], address,
                      enabled ? "unreachable" : "off", 0);
    }
}

void status_reply_warnings(struct server *server, const struct peer *peer)
{
    warnings_update(server);
    for (int i = 0; i < server->health.count; i++) {
        const struct warning *warning = &server->health.warnings[i];
        struct message message;
        message_init(&message, sent_rows[SENT_REPORT_WARNING].address);
        message_add_text(&message, warning->key);
        message_add_text(&message, warning->problem);
        message_add_text(&message, warning->remedy);
        replies_send(&server->replies, peer, &message);
    }
    REPORT(WARNING_COUNT, .numbers = {server->health.count});
}

void status_reply(struct server *server, const struct peer *peer)
{
    REPORT(VERSION, .texts = {PACKAGE_VERSION});
    REPORT(UPTIME, .numbers = {server->time.steady_s - server->started_s});
    report_jack(server, peer);
    report_outputs(server, peer);
    report_drops(server, peer);
    REPORT(VOICES, .numbers = {server->engine_stats.voices_sounding});
    REPORT(SPHERES, .numbers = {server->engine_stats.spheres_alive});
    report_pools(server, peer);
    report_clients(server, peer);
    status_reply_warnings(server, peer);
}

void status_reply_names(struct server *server, const struct peer *peer)
{
    for (int scope = SCOPE_WORLD + 1; scope < SCOPE_COUNT; scope++) {
        int members[MEMBERS_MAX];
        const int count = settings_list(&server->settings, scope, members);
        for (int i = 0; i < count; i++)
            replies_send_event(
                &server->replies, peer,
                &(struct event){.sent = sent_list_reply(scope),
                                .texts = {server->settings.names[scope][members[i]]}});
    }
}
