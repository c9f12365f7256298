#include "control/server.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "schema/address.h"
#include "send/initial_sync.h"

/* An event that finds the ring full fires no binding. */
enum { BOUND_EVENT_RING_ITEMS = 4096 };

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

/* False when memory is short. The reloader takes over the config either way. */
static bool init_parts(struct server *server, struct config *config, int socket)
{
    server->settings = config->settings;
    server->commands = ring_new(sizeof(struct command), COMMAND_RING_ITEMS);
    server->engine =
        (struct engine_outputs){.events = ring_new(sizeof(struct event), EVENT_RING_ITEMS),
                                .cues = ring_new(sizeof(struct cue), CUE_RING_ITEMS),
                                .engine_stats = &server->engine_stats};
    server->terrain_worker = worker_new("terrain", server->wake);
    server->midi = ring_new(sizeof(struct midi_message), MIDI_RING_ITEMS);
    server->bound_events = ring_new(sizeof(struct gesture), BOUND_EVENT_RING_ITEMS);
    server->replies.router = &server->router;
    access_configure(&server->access, &server->settings);
    mesh_sender_init(&server->mesh_sender, server->terrain_worker, &server->settings);
    terrain_queries_init(&server->terrain_queries, &server->mesh_sender, &server->replies);
    const struct server_links links = {.options = server->options,
                                       .settings = &server->settings,
                                       .time = &server->time,
                                       .commands = server->commands,
                                       .router = &server->router,
                                       .replies = &server->replies};
    return reloader_init(&server->reloader, links, config, server->wake) &&
           state_store_init(&server->state_store, links, &server->reloader, server->wake) &&
           learner_init(&server->learner, links, server->wake) && server->midi &&
           server->bound_events &&
           router_init(&server->router, &server->settings, &server->time, socket) &&
           server->commands && server->engine.events && server->engine.cues &&
           server->terrain_worker;
}

bool server_load(struct server *server, struct error *error)
{
    const struct options *options = server->options;
    bindings_configure(&server->bindings, &server->settings, &server->learner.learned);
    return (!options->script || script_load(&server->script, options->script, &server->settings,
                                            &server->learner.learned, error)) &&
           loaded_config_load(&server->reloader.loaded_config, server->reloader.store,
                              server->time.rate_hz, error) &&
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
    server->wake = wake;
    server->time.rate_hz = rate_hz;
    if (init_parts(server, config, socket))
        return server;
    server_free(server, error);
    error_set(error, "out of memory");
    return NULL;
}

bool server_free(struct server *server, struct error *error)
{
    if (!server)
        return true;
    learner_clear(&server->learner);
    state_store_clear(&server->state_store);
    worker_free(server->terrain_worker);
    terrain_queries_clear(&server->terrain_queries);
    mesh_sender_clear(&server->mesh_sender);
    reloader_clear(&server->reloader);
    router_clear(&server->router);
    script_clear(&server->script);
    dump_clear(&server->dump);
    ring_free(server->commands);
    ring_free(server->midi);
    ring_free(server->bound_events);
    ring_free(server->engine.events);
    ring_free(server->engine.cues);
    const bool logged = log_writer_close(server->log_writer, error);
    free(server);
    return logged;
}

struct ring *server_command_queue(struct server *server)
{
    if (state_store_hold_commands(&server->state_store))
        return server->state_store.waiting;
    return server->commands;
}

bool server_forward(struct server *server, const struct command *command, const char *address)
{
    if (ring_push(server_command_queue(server), command))
        return true;
    replies_fail(&server->replies, &command->peer, address,
                 "commands are coming too fast; send fewer");
    return false;
}

static void take_value(struct server *server, const struct event *event)
{
    if (event->peer.kind != PEER_NOBODY) {
        struct announcement announcement;
        announce_value(&announcement, &server->settings, event->slot);
        replies_send(&server->replies, &event->peer, &announcement.message);
        return;
    }
    settings_store(&server->settings, event->slot, &event->value);
    bindings_note_value(&server->bindings, event->slot);
    const struct parameter *parameter = parameter_of_slot(event->slot);
    if (parameter->rebuilds_mesh)
        server->mesh_sender.land_stale = true;
    if (parameter->scope == SCOPE_TARGET)
        server->targets_stale = true;
    router_echo(&server->router, event->slot);
}

static void take_members(struct server *server)
{
    assert(server->reloader.stage == RELOAD_SWAPPING);
    settings_adopt(&server->settings, server->reloader.next.engine_config.settings);
    access_configure(&server->access, &server->settings);
    bindings_configure(&server->bindings, &server->settings, &server->learner.learned);
    server->mesh_sender.land_stale = true;
    server->targets_stale = server->config_is_new = true;
}

static void take_refusal(struct server *server, const struct event *event)
{
    const struct command_row *row = &command_rows[event->command];
    char address[ADDRESS_SIZE];
    address_of_member(row->address, server->settings.names[row->scope][event->slot], address);
    replies_fail(&server->replies, &event->peer, address, event->value.text);
}

static void take_rate(struct server *server, const struct event *event)
{
    router_release_all(&server->router);
    server->time.rate_hz = event->slot;
    server->time.frame = event->frame;
    reloader_engine_restarted(&server->reloader);
}

/* An event fires its bindings as soon as the engine has decided it, one lead before it is due, so
 * that their sounds fall on it. */
static void note_bound_event(struct server *server, const struct event *event)
{
    struct announcement announcement;
    struct gesture gesture;
    if (!server->bindings.demand.taken[event->sent] || event->is_forecast)
        return;
    announce_event(&announcement, event);
    gesture_of_event(&gesture, event->sent, &announcement.message);
    ring_push(server->bound_events, &gesture);
}

static void take_event(struct server *server, const struct event *event)
{
    switch (event->kind) {
    case EVENT_MESSAGE:
        mesh_sender_note(&server->mesh_sender, event);
        note_bound_event(server, event);
        if (event->peer.kind == PEER_NOBODY)
            router_schedule(&server->router, event);
        else if (event->sent == SENT_DONE)
            replies_send_verdict(&server->replies, &event->peer, event);
        else
            replies_send_event(&server->replies, &event->peer, event);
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
        router_note_demand(&server->router);
        break;
    case EVENT_PAYLOAD:
        if (event->command == COMMAND_ADOPT)
            reloader_adopted(&server->reloader, (double)event->frame / server->time.rate_hz);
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
    taken += worker_reap(server->learner.worker);
    taken += worker_reap(server->reloader.worker);
    return taken > 0;
}

/* The demand changes none of the engine's choices, so it need not wait behind a save or load. If
 * the ring is full, a later turn tells. */
static void tell_demand(struct server *server)
{
    struct demand demand = server->router.demand;
    for (int id = 0; id < SENT_COUNT; id++)
        demand.taken[id] |= server->bindings.demand.taken[id];
    /* The mesh and the terrain's queries follow the camera. */
    demand.taken[SENT_TERRAIN_HEIGHT] = demand.taken[SENT_TERRAIN_POSITION] = true;
    if (demand_same(&demand, &server->told_demand) || !ring_room(server->commands))
        return;
    ring_push(server->commands, &(struct command){.id = COMMAND_DEMAND, .demand = demand});
    server->told_demand = demand;
}

bool server_poll(struct server *server)
{
    struct router *router = &server->router;
    const int seconds = (int)(server->time.steady_s - server->started_s);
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
    more |= terrain_queries_send(&server->terrain_queries);
    more |= mesh_sender_send(&server->mesh_sender, router);
    return more || router->echoes_owed || state_store_hold_commands(&server->state_store);
}
