/* Owns the show, and changes it without a glitch: a worker loads the next one, the engine swaps it
 * in, and the former pools are freed once the mixer is past them. Main thread. */
#pragma once

#include "base/worker.h"
#include "control/loaded_config.h"
#include "schema/peer.h"

struct hub;

/* Those who ask during a reload share the next one. Past this many they are refused. */
enum { RELOAD_ASKERS_MAX = 16 };

struct reload_askers {
    int count;
    struct peer peers[RELOAD_ASKERS_MAX];
};

struct reloads {
    struct job job;
    struct hub *hub;
    struct worker *worker;
    struct clip_store *store;
    struct config *first_config; /* kept for good: other threads read its start-only settings */
    struct show show, next;

    enum { RELOAD_IDLE, RELOAD_LOADING, RELOAD_LOADED, RELOAD_SWAPPING } stage;
    struct reload_askers waiting, served; /* with none served, only the pools are loaded again */
    bool resample;
    int rate_hz;
    bool loaded;
    struct problem problem;
    int count;

    double played_seconds;
    struct retired_pools *retired;
};

/* On zeroed storage. Takes over the config even if it fails; `reloads_clear` follows either way. */
bool reloads_init(struct reloads *reloads, struct hub *hub, struct config *config, int wake);
void reloads_clear(struct reloads *reloads);

/* /reload, or SIGHUP for PEER_NOBODY. */
void reloads_request(struct reloads *reloads, const struct peer *peer);

/* Loads the same pools again, at the hub's new rate. */
void reloads_resample(struct reloads *reloads);

/* The engine has swapped; the mixer needs the former pools until that time. */
void reloads_adopted(struct reloads *reloads, double needed_until_seconds);

void reloads_tend(struct reloads *reloads);
