#include "control/server.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "schema/address.h"
#include "send/initial_sync.h"

enum { NOTICES_PER_SECOND = 2, NOTICES_AT_ONCE = 20, FAILS_PER_SECOND = 200, FAILS_AT_ONCE = 100 };

static void read_allow_lists(struct server *server)
{
    struct error ignored; /* the validator has passed both */
    allow_list_parse(&server->may_control,
                     settings_text(&server->settings, PARAM_OSC_ALLOW_CONTROL), &ignored);
    allow_list_parse(&server->may_view, settings_text(&server->settings, PARAM_OSC_ALLOW_VIEW),
                     &ignored);
}

static bool open_log(struct server *server, struct error *error)
{
    server->log_writer = log_writer_open(server->options->log, server->wake, error);
    if (!server->log_writer)
        return false;
    struct destination *log = destination_new(DESTINATION_LOG, &server->options->log_filter);
    if (!log)
        return error_set(error, "out of memory");
    for (int i = 0; i < log->filter.count; i++)
        if (!filter_knows_prefix(log->filter.prefixes[i], error))
            log_print(LOG_LEVEL_WARNING, "--filter: %s", error->text);
    log->log_writer = server->log_writer;
    router_add(&server->router, log);
    return true;
}

static bool build(struct server *server, struct config *config, int rate_hz, int socket, int wake,
                  struct error *error)
{
    server->wake = wake;
    server->settings = config->settings;
    read_allow_lists(server);
    if (!reloader_init(&server->reloader, server, config, wake))
        return error_set(error, "out of memory");
    server->commands = ring_new(sizeof(struct command), COMMAND_RING_ITEMS);
    server->engine = (struct engine_outputs){ring_new(sizeof(struct event), EVENT_RING_ITEMS),
                                             ring_new(sizeof(struct cue), CUE_RING_ITEMS),
                                             &server->engine_stats};
    server->terrain_worker = worker_new("terrain", wake);
    mesh_sender_init(&server->mesh_sender, server->terrain_worker, &server->settings);
    if (!server->commands || !server->engine.events || !server->engine.cues ||
        !server->terrain_worker || !state_store_init(&server->state_store, server, wake) ||
        !router_init(&server->router, &server->settings, socket, rate_hz))
        return error_set(error, "out of memory");
    return true;
}

bool server_load(struct server *server, struct error *error)
{
    const struct options *options = server->options;
    return (!options->script ||
            script_load(&server->script, options->script, &server->settings, error)) &&
           loaded_config_load(&server->reloader.loaded_config, server->reloader.store,
                              server->router.rate_hz, error) &&
           (!options->log || open_log(server, error));
}

struct server *server_new(const struct options *options, struct config *config, int rate_hz,
                          int socket, int wake, struct error *error)
{
    struct server *server = calloc(1, sizeof *server);
    if (!server) {
        config_free(config);
        error_set(error, "out of memory");
        return NULL;
    }
    server->options = options;
    server->targets_stale = server->config_is_new = true;
    if (build(server, config, rate_hz, socket, wake, error))
        return server;
    struct error ignored;
    server_free(server, &ignored);
    return NULL;
}

bool server_free(struct server *server, struct error *error)
{
    if (!server)
        return true;
    server->quit = true;
    state_store_clear(&server->state_store);
    worker_free(server->terrain_worker);
    terrain_queries_clear(&server->terrain_queries);
    mesh_sender_clear(&server->mesh_sender);
    reloader_clear(&server->reloader);
    router_clear(&server->router);
    script_clear(&server->script);
    ring_free(server->commands);
    ring_free(server->engine.events);
    ring_free(server->engine.cues);
    const bool logged = log_writer_close(server->log_writer, error);
    free(server);
    return logged;
}

void server_set_time(struct server *server, int64_t frame, double steady_s, double played_s)
{
    server->router.frame = frame;
    server->router.steady_s = steady_s;
    server->reloader.played_s = played_s;
}

void server_done(struct server *server, const struct peer *peer, const char *address)
{
    if (peer->kind != PEER_NOBODY)
        router_verdict(&server->router, peer,
                       &(struct event){.sent = SENT_DONE, .texts = {address}});
}

void server_note_refusal(struct server *server, const struct peer *peer, const char *address,
                         const char *reason)
{
    char sender[PEER_TEXT_SIZE] = "the script", skipped[PEER_TEXT_SIZE] = "";
    server->refused++;
    if (!token_bucket_take(&server->noticed, server->router.steady_s, NOTICES_PER_SECOND,
                           NOTICES_AT_ONCE)) {
        server->unnoticed++;
        return;
    }
    if (peer->kind == PEER_IPV4 || peer->kind == PEER_IPV6)
        peer_format(peer, sender);
    if (server->unnoticed)
        snprintf(skipped, sizeof skipped, " (and %ju more, not shown)",
                 (uintmax_t)server->unnoticed);
    server->unnoticed = 0;
    log_print(LOG_LEVEL_WARNING, "refused %s from %s: %s%s", *address ? address : "a packet",
              sender, reason, skipped);
}

void server_fail(struct server *server, const struct peer *peer, const char *address,
                 const char *reason)
{
    const struct event fail = {.sent = SENT_FAIL, .texts = {address, reason}};
    if (peer->kind == PEER_NOBODY)
        log_print(LOG_LEVEL_ERROR, "%s failed: %s", address, reason);
    else
        server_note_refusal(server, peer, address, reason);
    /* In a flood only the sender hears of each. */
    if (token_bucket_take(&server->spread, server->router.steady_s, FAILS_PER_SECOND,
                          FAILS_AT_ONCE))
        router_verdict(&server->router, peer, &fail);
    else
        router_reply_event(&server->router, peer, &fail);
}

struct ring *server_command_queue(struct server *server)
{
    return state_store_hold_commands(&server->state_store) ? server->state_store.waiting
                                                           : server->commands;
}

bool server_forward(struct server *server, const struct command *command, const char *address)
{
    if (ring_push(server_command_queue(server), command))
        return true;
    server_fail(server, &command->peer, address, "commands are coming too fast; send fewer");
    return false;
}

static void take_value(struct server *server, const struct event *event)
{
    if (event->peer.kind != PEER_NOBODY) {
        struct announcement announcement;
        announce_value(&announcement, &server->settings, event->slot);
        router_reply(&server->router, &event->peer, &announcement.message);
        return;
    }
    settings_store(&server->settings, event->slot, &event->value);
    server->mesh_sender.land_stale = true;
    server->targets_stale |= parameter_of_slot(event->slot)->scope == SCOPE_TARGET;
    router_echo(&server->router, event->slot);
}

static void take_members(struct server *server)
{
    settings_adopt(&server->settings, server->reloader.next.engine_config.settings);
    read_allow_lists(server);
    server->mesh_sender.land_stale = true;
    server->targets_stale = server->config_is_new = true;
}

static void take_refusal(struct server *server, const struct event *event)
{
    const struct command_row *row = &command_rows[event->command];
    char address[ADDRESS_SIZE];
    address_of_member(row->address, server->settings.names[row->scope][event->slot], address);
    server_fail(server, &event->peer, address, event->value.text);
}

static void take_rate(struct server *server, const struct event *event)
{
    router_release(&server->router, INT64_MAX);
    server->router.rate_hz = event->slot;
    server->router.frame = event->frame;
    reloader_resample(&server->reloader);
}

static void take_event(struct server *server, const struct event *event)
{
    switch (event->kind) {
    case EVENT_MESSAGE:
        mesh_sender_note(&server->mesh_sender, event);
        if (event->peer.kind == PEER_NOBODY)
            router_schedule(&server->router, event);
        else if (event->sent == SENT_DONE)
            router_verdict(&server->router, &event->peer, event);
        else
            router_reply_event(&server->router, &event->peer, event);
        break;
    case EVENT_WITHDRAW:
        schedule_withdraw(server->router.schedule, event->frame);
        break;
    case EVENT_VALUE:
        take_value(server, event);
        break;
    case EVENT_REFUSAL:
        take_refusal(server, event);
        break;
    case EVENT_MEMBERS:
        take_members(server);
        break;
    case EVENT_PAYLOAD:
        if (event->command == COMMAND_ADOPT)
            reloader_adopted(&server->reloader, (double)event->frame / server->router.rate_hz);
        else
            state_store_returned(&server->state_store);
        break;
    case EVENT_RATE:
        take_rate(server, event);
        break;
    }
}

bool server_collect(struct server *server)
{
    int taken = 0;
    for (const struct event *event;
         taken < EVENT_RING_ITEMS && (event = ring_peek(server->engine.events)); taken++) {
        take_event(server, event);
        ring_skip(server->engine.events);
    }
    taken += worker_reap(server->terrain_worker);
    taken += worker_reap(server->state_store.worker);
    taken += worker_reap(server->reloader.worker);
    return taken > 0;
}

/* It sways no choice, so it need not wait behind a save or load. With no room, a later turn tells.
 */
static void tell_demand(struct server *server)
{
    const struct demand *demand = &server->router.demand;
    if (memcmp(demand, &server->told_demand, sizeof *demand) == 0 || !ring_room(server->commands))
        return;
    ring_push(server->commands, &(struct command){.id = COMMAND_DEMAND, .demand = *demand});
    server->told_demand = *demand;
}

bool server_poll(struct server *server)
{
    struct router *router = &server->router;
    const int seconds = (int)(router->steady_s - server->started_s);
    bool more = initial_sync_send(router);
    if (seconds > server->heartbeats) {
        server->heartbeats = seconds;
        router_broadcast(router, &(struct event){.sent = SENT_DAEMON_HEARTBEAT,
                                                 .numbers = {seconds % COUNTER_WRAP}});
    }
    tell_demand(server);
    router_send_owed_echoes(router);
    reloader_poll(&server->reloader);
    state_store_poll(&server->state_store);
    more |= terrain_queries_send(&server->terrain_queries, router);
    more |= mesh_sender_send(&server->mesh_sender, router);
    return more || router->echoes_owed || state_store_hold_commands(&server->state_store);
}
