/* The commands of the state folder: between the engine, which fills and reads an archive, a worker,
 * which does the disk, and the reloader, which brings in saved scenes. One runs at a time, and each
 * keeps its turn among the engine's commands: those that follow it wait here. Main thread. */
#pragma once

#include "base/worker.h"
#include "control/reloader.h"
#include "control/state_job.h"

/* One more is refused. */
enum { STATE_STORE_WAITING_MAX = 16 };

#define AUTOMATIC_STATE_NAME "auto"

struct state_store {
    struct job job;
    struct server_links links;
    struct reloader *reloader;
    struct worker *worker;
    int count;            /* of saves and loads, waiting or under way */
    struct ring *waiting; /* those, and the commands behind them; when full, it refuses */

    enum {
        STATE_STORE_IDLE,
        STATE_STORE_AT_ENGINE,
        STATE_STORE_AT_DISK,
        STATE_STORE_AT_RELOADER
    } stage;
    struct state_job work;
    double began_s;
    bool succeeded;

    /* How the daemon's own load, and its latest save, have ended. */
    bool resumed, autosave_failed;
    struct error autosave_error;
};

bool state_store_init(struct state_store *state_store, struct server_links links,
                      struct reloader *reloader, int wake);
void state_store_clear(struct state_store *state_store);

/* Whether this start goes on from the automatic state. */
bool state_store_will_resume(const struct options *options, const struct settings *settings);

/* A command that uses the state folder. PEER_NOBODY asks for the daemon's own. */
void state_store_request(struct state_store *state_store, const struct command *command);

/* Whether a command for the engine has to go into `waiting`. A slow disk holds none for long. */
bool state_store_hold_commands(const struct state_store *state_store);

/* Begins the next save or load, and lets go of the commands that need wait no longer. */
void state_store_poll(struct state_store *state_store);

/* The engine has handed the archive back. */
void state_store_returned(struct state_store *state_store);
