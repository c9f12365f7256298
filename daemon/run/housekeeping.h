/* What the live daemon does by the clock: the time of day for the engine, lapses, automatic saves,
 * the warnings, and systemd's status line and watchdog. Main thread. */
#pragma once

#include "control/server.h"
#include "run/engine_thread.h"
#include "run/systemd.h"

struct housekeeping {
    struct job probe; /* goes through the terrain worker, to show that it is alive */
    struct server *server;
    struct engine_thread *engine_thread;
    double interval_s, next_s, saved_s;
    bool has_watchdog, probing, reloading;
    uint32_t engine_rounds;
    uint64_t verdicts; /* of reloads, as systemd was last told */
    char status[SYSTEMD_STATUS_SIZE];
};

/* Resumes the automatic state if the settings ask. The struct outlives the server's workers.
 */
void housekeeping_init(struct housekeeping *housekeeping, struct server *server,
                       struct engine_thread *engine_thread);

/* Returns the steady time at which it wants to be called again. */
double housekeeping_poll(struct housekeeping *housekeeping);

/* Saves the automatic state, if the settings ask for that. Call it on the way out too. */
void housekeeping_autosave(struct housekeeping *housekeeping);

/* On the way out: false if the last automatic save has failed, or has not ended. */
bool housekeeping_saved(const struct housekeeping *housekeeping, struct error *error);
