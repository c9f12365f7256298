/* /state/save and /state/load: between the engine, which fills and reads an archive, and a worker,
 * which does the disk. One runs at a time, and each keeps its place among the engine's commands:
 * those that follow it wait here. Main thread. */
#pragma once

#include "base/ring.h"
#include "base/worker.h"
#include "config/options.h"
#include "messages/archive.h"
#include "schema/command.h"

/* One more is refused. */
enum { SAVES_WAITING_MAX = 16 };

#define AUTOMATIC_STATE_NAME "auto"

struct hub;

struct saves {
    struct job job;
    struct hub *hub;
    struct worker *worker;
    int count;            /* of saves and loads, waiting or under way */
    struct ring *waiting; /* those, and the commands behind them; when full, it refuses */

    enum { SAVES_IDLE, SAVES_AT_ENGINE, SAVES_AT_DISK } stage;
    struct command request;
    double began_seconds;
    struct archive *archive;
    bool succeeded;
    struct problem problem;
};

bool saves_init(struct saves *saves, struct hub *hub, int wake);
void saves_clear(struct saves *saves);

/* Whether this start goes on from the automatic state. */
bool saves_will_resume(const struct options *options, const struct settings *settings);

/* A COMMAND_STATE_SAVE or COMMAND_STATE_LOAD. PEER_NOBODY asks for the daemon's own. */
void saves_request(struct saves *saves, const struct command *command);

/* Whether a command for the engine has to go into `waiting`. A slow disk holds none for long. */
bool saves_hold_commands(const struct saves *saves);

/* Begins the next save or load, and lets go of the commands that need wait no longer. */
void saves_tend(struct saves *saves);

/* The engine has handed the archive back. */
void saves_returned(struct saves *saves);
