#include "control/reloader.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/numbers.h"
#include "schema/network.h"

/* Covers what the mixer works ahead, and cues that were still on their way to it. */
#define RETIREMENT_MARGIN_S 0.25
/* While JACK is away, a reload waits at most this long for the memory that the last one freed. */
#define RESTART_WAIT_S 2.0

struct retired_pools {
    struct job job;
    struct clip_store *store;
    struct pools *pools;
    double needed_until_s;
    double played_s, steady_s; /* when they were retired */
    bool has_replaced_clips;
    struct retired_pools *next;
};

/* The next config shares the pools of the present one. */
static bool load_saved(struct reloader *reloader)
{
    const struct loaded_config *present = &reloader->loaded_config;
    struct config *config =
        config_with_saved(present->config, reloader->links.options->state_folder, &reloader->error);
    if (!config)
        return false;
    reloader->next = *present;
    reloader->next.config = config;
    reloader->next.engine_config.settings = &config->settings;
    reloader->next.engine_config.scenes = config->scenes;
    loaded_config_mark_changes(&reloader->next, &present->config->settings);
    return true;
}

static bool reload_at_rate(struct reloader *reloader, int rate_hz)
{
    reloader->rate_hz = rate_hz;
    return loaded_config_reload(&reloader->next, &reloader->links.options->config,
                                reloader->loaded_config.config, reloader->store, rate_hz,
                                &reloader->error);
}

static void load(struct job *job)
{
    struct reloader *reloader = (struct reloader *)job;
    if (reloader->takes_only_saved) {
        reloader->loaded = load_saved(reloader);
    } else if (reloader->served.count) {
        /* Clips that pass the memory limit at a higher rate can still play at their former one. */
        reloader->loaded = reload_at_rate(reloader, reloader->rate_hz) ||
                           (reloader->rate_hz != reloader->pools_rate_hz &&
                            reload_at_rate(reloader, reloader->pools_rate_hz));
    } else {
        reloader->next.config = reloader->loaded_config.config;
        reloader->loaded = loaded_config_load(&reloader->next, reloader->store, reloader->rate_hz,
                                              &reloader->error);
    }
    reloader->replaces_clips =
        reloader->loaded &&
        !pools_keep_all_clips(reloader->next.pools, reloader->loaded_config.pools);
}

static void finish_loading(struct job *job)
{
    struct reloader *reloader = (struct reloader *)job;
    reloader->stage = reloader->loaded ? RELOAD_LOADED : RELOAD_IDLE;
    if (reloader->closing)
        return;
    if (!reloader->loaded && reloader->served.count) {
        reloader->verdicts++;
        reloader->refusal = reloader->error;
    }
    if (!reloader->loaded && reloader->takes_only_saved)
        log_print(LOG_LEVEL_WARNING, "the saved scenes and mods were not read: %s",
                  reloader->error.text);
    else if (!reloader->loaded && !reloader->served.count)
        log_print(LOG_LEVEL_WARNING, "the pools stay at their former sample rate: %s",
                  reloader->error.text);
    for (int i = 0; !reloader->loaded && i < reloader->served.count; i++)
        replies_fail(reloader->links.replies, &reloader->served.peers[i], "/reload",
                     reloader->error.text);
    reloader_poll(reloader);
}

bool reloader_init(struct reloader *reloader, struct server_links links, struct config *config,
                   int wake)
{
    reloader->job = (struct job){load, finish_loading};
    reloader->links = links;
    reloader->pools_rate_hz = reloader->engine_rate_hz = links.time->rate_hz;
    reloader->loaded_config.config = reloader->first_config = config;
    reloader->store = loaded_config_store_new();
    reloader->worker = worker_new("loader", wake);
    return reloader->store && reloader->worker;
}

static void let_config_go(struct reloader *reloader, struct config *config,
                          const struct config *still_used)
{
    if (config != still_used && config != reloader->first_config)
        config_free(config);
}

static void free_pools(struct job *job)
{
    struct retired_pools *retired = (struct retired_pools *)job;
    pools_free(retired->store, retired->pools);
}

static void free_job(struct job *job)
{
    free(job);
}

void reloader_clear(struct reloader *reloader)
{
    reloader->closing = true;
    if (reloader->store)
        clip_store_abandon(reloader->store);
    worker_free(reloader->worker);
    while (reloader->retired) {
        struct retired_pools *retired = reloader->retired;
        reloader->retired = retired->next;
        free_pools(&retired->job);
        free(retired);
    }
    if (reloader->stage != RELOAD_IDLE) {
        if (!reloader->takes_only_saved)
            pools_free(reloader->store, reloader->next.pools);
        let_config_go(reloader, reloader->next.config, reloader->loaded_config.config);
    }
    pools_free(reloader->store, reloader->loaded_config.pools);
    let_config_go(reloader, reloader->loaded_config.config, NULL);
    config_free(reloader->first_config);
    clip_store_free(reloader->store);
}

void reloader_request(struct reloader *reloader, const struct peer *peer)
{
    struct reload_requesters *waiting = &reloader->waiting;
    for (int i = 0; i < waiting->count; i++)
        if (peer_same(&waiting->peers[i], peer))
            return;
    if (waiting->count == RELOAD_REQUESTERS_MAX)
        replies_fail(reloader->links.replies, peer, "/reload",
                     "a reload is already waiting its turn");
    else
        waiting->peers[waiting->count++] = *peer;
    reloader_poll(reloader);
}

void reloader_engine_restarted(struct reloader *reloader)
{
    const int rate_hz = reloader->links.time->rate_hz;
    reloader->resample |= rate_hz != reloader->engine_rate_hz;
    reloader->engine_rate_hz = rate_hz;
    for (struct retired_pools *retired = reloader->retired; retired; retired = retired->next)
        retired->needed_until_s = -INFINITY;
}

bool reloader_holds_replaced_clips(const struct reloader *reloader)
{
    for (const struct retired_pools *retired = reloader->retired; retired; retired = retired->next)
        if (retired->has_replaced_clips &&
            reloader->links.time->played_s <= retired->needed_until_s)
            return true;
    return false;
}

static bool awaits_restart(const struct reloader *reloader)
{
    const struct retired_pools *newest = reloader->retired;
    const struct server_time *time = reloader->links.time;
    return newest && newest->has_replaced_clips && time->played_s == newest->played_s &&
           time->steady_s < newest->steady_s + RESTART_WAIT_S;
}

/* In the middle of a swap, the running settings may already have the next config's members. */
const struct config *reloader_running_config(const struct reloader *reloader)
{
    const struct settings *running = reloader->links.settings;
    if (reloader->stage == RELOAD_SWAPPING &&
        memcmp(running->names, reloader->next.config->settings.names, sizeof running->names) == 0)
        return reloader->next.config;
    return reloader->loaded_config.config;
}

void reloader_renew_saved(struct reloader *reloader)
{
    reloader->saved_stale = true;
}

bool reloader_is_renewing_saved(const struct reloader *reloader)
{
    return reloader->saved_stale || (reloader->takes_only_saved && reloader->stage != RELOAD_IDLE);
}

static void retire(struct reloader *reloader, struct pools *pools, double needed_until_s)
{
    struct retired_pools *retired = malloc(sizeof *retired);
    if (!retired) /* To leak them is better than to free them under the mixer. */
        return;
    const double played_s = reloader->links.time->played_s;
    *retired = (struct retired_pools){.job = {free_pools, free_job},
                                      .store = reloader->store,
                                      .pools = pools,
                                      .needed_until_s =
                                          MAX(needed_until_s, played_s) + RETIREMENT_MARGIN_S,
                                      .played_s = played_s,
                                      .steady_s = reloader->links.time->steady_s,
                                      .has_replaced_clips = reloader->replaces_clips,
                                      .next = reloader->retired};
    reloader->retired = retired;
}

static void tell_of_reload(struct reloader *reloader)
{
    const struct server_links *links = &reloader->links;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const struct parameter *parameter = parameter_of_slot(slot);
        if (reloader->next.engine_config.changed[slot] &&
            (parameter->when != WHEN_LIVE || parameter->scope != SCOPE_WORLD))
            router_echo(links->router, slot);
    }
    reloader->count = (reloader->count + 1) % COUNTER_WRAP;
    router_broadcast(links->router,
                     &(struct event){.sent = SENT_DAEMON_RELOADED, .numbers = {reloader->count}});
    for (int i = 0; i < reloader->served.count; i++)
        replies_done(links->replies, &reloader->served.peers[i], "/reload");
    const char *path = reloader->loaded_config.config->path;
    if (reloader->takes_only_saved)
        return;
    reloader->verdicts++;
    *reloader->refusal.text = '\0';
    log_print(LOG_LEVEL_INFO, "reloaded %s", path ? path : "the built-in defaults");
}

void reloader_adopted(struct reloader *reloader, double needed_until_s)
{
    assert(reloader->stage == RELOAD_SWAPPING);
    if (!reloader->takes_only_saved) {
        retire(reloader, reloader->loaded_config.pools, needed_until_s);
        reloader->pools_rate_hz = reloader->rate_hz;
    }
    let_config_go(reloader, reloader->loaded_config.config, reloader->next.config);
    reloader->loaded_config = reloader->next;
    reloader->stage = RELOAD_IDLE;
    if (reloader->served.count || reloader->takes_only_saved)
        tell_of_reload(reloader);
}

static void free_played(struct reloader *reloader)
{
    for (struct retired_pools **link = &reloader->retired, *retired; (retired = *link);) {
        struct retired_pools *next = retired->next;
        if (reloader->links.time->played_s > retired->needed_until_s &&
            worker_submit(reloader->worker, &retired->job))
            *link = next;
        else
            link = &retired->next;
    }
}

static void begin_saved(struct reloader *reloader)
{
    reloader->served.count = 0;
    reloader->takes_only_saved = true;
    if (!worker_submit(reloader->worker, &reloader->job))
        return;
    reloader->stage = RELOAD_LOADING;
    reloader->saved_stale = false;
}

void reloader_poll(struct reloader *reloader)
{
    const struct server_links *links = &reloader->links;
    free_played(reloader);
    if (reloader->stage == RELOAD_LOADED && ring_room(links->commands)) {
        ring_push(links->commands,
                  &(struct command){.id = COMMAND_ADOPT, .payload = &reloader->next.engine_config});
        reloader->stage = RELOAD_SWAPPING;
    }
    if (reloader->stage == RELOAD_IDLE && reloader->saved_stale)
        begin_saved(reloader);
    if (reloader->stage != RELOAD_IDLE || (!reloader->waiting.count && !reloader->resample) ||
        awaits_restart(reloader))
        return;
    reloader->takes_only_saved = false;
    reloader->served = reloader->waiting;
    reloader->rate_hz = links->time->rate_hz;
    if (!worker_submit(reloader->worker, &reloader->job))
        return;
    reloader->stage = RELOAD_LOADING;
    /* A reload that fails must not cost the resampling its turn. */
    if (reloader->waiting.count == 0)
        reloader->resample = false;
    reloader->waiting.count = 0;
}
