/* The main thread's side of the daemon, the same live and in a render. It owns the parts, passes
 * commands to the engine, and hands each of the engine's events to the part that it concerns. No
 * part calls back into it. It never blocks: in a render its workers run inline. */
#pragma once

#include "config/script.h"
#include "control/access.h"
#include "control/bindings.h"
#include "control/dump.h"
#include "control/health.h"
#include "control/learner.h"
#include "control/reloader.h"
#include "control/state_store.h"
#include "control/terrain_queries.h"
#include "engine/engine.h"
#include "messages/live_stats.h"

#include "send/mesh_sender.h"

struct server {
    const struct options *options;
    struct settings settings;  /* a mirror of the engine's */
    struct ring *commands;     /* struct command, to the engine */
    struct demand told_demand; /* what the engine was last told */
    struct engine_outputs engine;
    int wake;
    struct engine_stats engine_stats;
    struct live_stats live_stats;
    struct script script;
    struct log_writer *log_writer;
    struct worker *terrain_worker;

    struct server_time time; /* set by whoever drives the server */
    struct access access;
    struct replies replies;
    struct router router;
    struct mesh_sender mesh_sender;
    struct terrain_queries terrain_queries;
    struct reloader reloader;
    struct state_store state_store;
    struct health health;
    struct dump dump;
    struct learner learner;
    struct bindings bindings;
    struct ring *midi;         /* struct midi_message, from the engine's thread */
    struct ring *bound_events; /* struct gesture: events that have yet to fire their bindings */

    double started_s;
    int heartbeats;
    bool targets_stale, config_is_new; /* since the live loop last looked */
    bool quit;
};

/* Takes over the config, and starts the workers. `socket` is the control socket and `wake` an
 * eventfd for the workers; in a render, -1 and WORKER_INLINE. NULL on failure. */
struct server *server_new(const struct options *options, struct config *config, int rate_hz,
                          int socket, int wake, struct error *error);

/* Reads the script and the pools, and opens the log. Slow. */
bool server_load(struct server *server, struct error *error);

/* The engine has stopped. False if the log could not be written. */
bool server_free(struct server *server, struct error *error);

/* Takes what the engine and the workers have sent, and says whether there was anything. */
bool server_collect(struct server *server);

/* Sends the heartbeat, and what is owed to clients as far as their pace allows, and tells the
 * engine what they take. True if more waits. */
bool server_poll(struct server *server);

/* The ring that takes a command for the engine now: it may have to wait behind a save or load. */
struct ring *server_command_queue(struct server *server);

/* Queues a command for the engine, or refuses it if there is no room. */
bool server_forward(struct server *server, const struct command *command, const char *address);
