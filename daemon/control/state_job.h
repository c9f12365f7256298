/* What each command of the state folder does on the disk, and when it is refused. */
#pragma once

#include "config/config.h"
#include "config/state_folder.h"
#include "messages/archive.h"
#include "schema/command.h"

struct state_job {
    struct command request;
    struct archive *archive;
    struct settings look;           /* for /scene/save and /mod/add */
    char destination[ADDRESS_SIZE]; /* of the mod */
    struct saved_names found;       /* by a list */
    struct error error;
};

/* Main thread, before all else: whether the config can take what the request would do. */
bool state_job_check(struct state_job *job, const struct config *config);

/* Main thread, once the engine has filled the archive: takes the look with its running hour. */
void state_job_take_look(struct state_job *job, const struct settings *settings);

/* Slow. */
bool state_job_run(struct state_job *job, const char *folder);
