/* The main thread's side of the daemon, the same live and in a render. It takes messages in, passes
 * commands to the engine, and sends the engine's events out. It never blocks: in a render its
 * workers run inline. */
#pragma once

#include "config/script.h"
#include "control/reloader.h"
#include "control/state_store.h"
#include "control/terrain_queries.h"
#include "engine/engine.h"
#include "messages/live_stats.h"
#include "schema/network.h"
#include "send/mesh_sender.h"

/* A command that finds the ring full is refused. */
enum { COMMAND_RING_ITEMS = 8192 };

struct hub {
    const struct options *options;
    struct settings settings;  /* a mirror of the engine's */
    struct ring *commands;     /* struct command, to the engine */
    struct demand told_demand; /* what the engine was last told */
    struct engine_outputs engine;
    int wake;
    struct tally tally;
    struct health health;
    struct script script;
    struct recorder *recorder;
    struct worker *terrain_worker;

    struct post post;
    struct chunks chunks;
    struct surveys surveys;
    struct reloads reloads;
    struct saves saves;

    /* Who may do what, and how often. */
    struct allow_list may_control, may_view;
    struct allowance costly, explained, spread, noticed;
    uint64_t refused, unnoticed;

    double started_seconds;
    int heartbeats;
    bool targets_stale, config_is_new; /* since the live host last looked */
    bool quit;
};

/* Takes over the config, and starts the workers. `socket` is the control socket and `wake` an
 * eventfd for the workers; in a render, -1 and WORKER_INLINE. NULL on failure. */
struct hub *hub_new(const struct options *options, struct config *config, int rate_hz, int socket,
                    int wake, struct problem *problem);

/* Reads the script and the pools, and opens the log. Slow. */
bool hub_load(struct hub *hub, struct problem *problem);

/* The engine has stopped. False if the log could not be written. */
bool hub_free(struct hub *hub, struct problem *problem);

/* Sets the present. `played_seconds` is how far the mixer has come. */
void hub_set_time(struct hub *hub, int64_t frame, double steady_seconds, double played_seconds);

/* Takes what the engine and the workers have sent, and says whether there was anything. */
bool hub_collect(struct hub *hub);

/* Sends the heartbeat, and what is owed to clients as far as their pace allows, and tells the
 * engine what they take. True if more waits. */
bool hub_tend(struct hub *hub);

/* The ring that takes a command for the engine now: it may have to wait behind a save or load. */
struct ring *hub_way_to_engine(struct hub *hub);

/* Queues a command for the engine, or refuses it if there is no room. */
bool hub_forward(struct hub *hub, const struct command *command, const char *address);

void hub_done(struct hub *hub, const struct peer *peer, const char *address);

/* Sends /fail, and at a limited rate writes the reason to standard error. */
void hub_fail(struct hub *hub, const struct peer *peer, const char *address, const char *reason);

/* Only counts a refusal, and writes it to standard error at that rate. */
void hub_note_refusal(struct hub *hub, const struct peer *peer, const char *address,
                      const char *reason);
