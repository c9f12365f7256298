/* Owns the loaded config, and changes it without a glitch: a worker loads the next one, the engine
 * swaps it in, and the former pools are freed once the mixer is past them. Main thread. */
#pragma once

#include "base/worker.h"
#include "control/loaded_config.h"
#include "control/server_links.h"

/* Those who ask during a reload share the next one. Past this many they are refused. */
enum { RELOAD_REQUESTERS_MAX = 16 };

struct reload_requesters {
    int count;
    struct peer peers[RELOAD_REQUESTERS_MAX];
};

struct reloader {
    struct job job;
    struct server_links links;
    struct worker *worker;
    struct clip_store *store;
    struct config *first_config; /* kept for good: other threads read its start-only settings */
    struct loaded_config loaded_config, next;

    enum { RELOAD_IDLE, RELOAD_LOADING, RELOAD_LOADED, RELOAD_SWAPPING } stage;
    struct reload_requesters waiting,
        served; /* with none served, only the pools are loaded again */
    bool resample, closing;
    int count;                          /* of reloads so far */
    uint64_t verdicts;                  /* how many loads that were asked for have ended */
    struct error refusal;               /* of the latest; empty if it was taken */
    bool saved_stale, takes_only_saved; /* scenes or mods have changed, and are being read */
    int engine_rate_hz, pools_rate_hz;

    /* The worker has these, and `next`, while it loads. */
    int rate_hz; /* asked for; after the load, that of the next pools */
    bool loaded, replaces_clips;
    struct error error;

    struct retired_pools *retired;
};

/* On zeroed storage. Takes over the config even if it fails; `reloader_clear` follows either way.
 */
bool reloader_init(struct reloader *reloader, struct server_links links, struct config *config,
                   int wake);
void reloader_clear(struct reloader *reloader);

/* /reload, or SIGHUP for PEER_NOBODY. */
void reloader_request(struct reloader *reloader, const struct peer *peer);

/* The engine and the mixer have been made anew, so no former pools are needed any more. If the rate
 * has changed, the same pools are loaded again. */
void reloader_engine_restarted(struct reloader *reloader);

/* Whether clips that a reload has replaced are kept only because the mixer may still play them. */
bool reloader_holds_replaced_clips(const struct reloader *reloader);

/* The config whose members the running settings have. */
const struct config *reloader_running_config(const struct reloader *reloader);

/* Reads the saved scenes and mods again, and nothing else. */
void reloader_renew_saved(struct reloader *reloader);
bool reloader_is_renewing_saved(const struct reloader *reloader);

/* The engine has swapped; the mixer needs the former pools until that time. */
void reloader_adopted(struct reloader *reloader, double needed_until_s);

void reloader_poll(struct reloader *reloader);
