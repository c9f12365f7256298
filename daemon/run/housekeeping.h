/* What the live daemon does by the clock: the time of day for the engine, lapses, automatic saves,
 * and systemd's status line and watchdog. Main thread. */
#pragma once

#include "control/server.h"
#include "run/engine_thread.h"

struct chores {
    struct job probe; /* goes through the terrain worker, to show that it is alive */
    struct hub *hub;
    struct runner *runner;
    double interval_seconds, next_seconds, saved_seconds;
    bool has_watchdog, probing, reloading;
    uint32_t engine_rounds;
    char status[160];
};

/* Resumes the automatic state if the settings ask. The chores outlive the hub's workers. */
void chores_init(struct chores *chores, struct hub *hub, struct runner *runner);

/* Returns the steady time at which it wants to be called again. */
double chores_tend(struct chores *chores);

/* Saves the automatic state, if the settings ask for that. Call it on the way out too. */
void chores_autosave(struct chores *chores);
