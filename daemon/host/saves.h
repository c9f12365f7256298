/* /state/save and /state/load: between the engine, which fills and reads an archive, and a worker,
 * which does the disk. One runs at a time, in the order of asking. Main thread. */
#pragma once

#include "host/worker.h"
#include "model/archive.h"
#include "model/command.h"

/* One more is refused. */
enum { SAVES_WAITING_MAX = 16 };

#define AUTOMATIC_STATE_NAME "auto"

struct hub;

struct saves {
    struct job job;
    struct hub *hub;
    struct worker *worker;
    int count;
    struct command requests[SAVES_WAITING_MAX]; /* the first is under way */
    struct archive *archive;
    bool succeeded;
    struct problem problem;
};

bool saves_init(struct saves *saves, struct hub *hub, int wake);
void saves_clear(struct saves *saves);

/* A COMMAND_STATE_SAVE or COMMAND_STATE_LOAD. */
void saves_request(struct saves *saves, const struct command *command);

/* The engine has handed the archive back. */
void saves_returned(struct saves *saves);
