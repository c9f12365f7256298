#include "control/reloader.h"

#include <stdlib.h>

#include "base/log.h"
#include "base/numbers.h"
#include "control/server.h"

/* Covers what the mixer works ahead, and cues that were still on their way to it. */
#define RETIREMENT_MARGIN_SECONDS 0.25

struct retired_pools {
    struct job job;
    struct clip_store *store;
    struct pools *pools;
    double needed_until_seconds;
    struct retired_pools *next;
};

static void load(struct job *job)
{
    struct reloads *reloads = (struct reloads *)job;
    if (reloads->served.count) {
        reloads->loaded =
            show_reload(&reloads->next, &reloads->hub->options->config, reloads->show.config,
                        reloads->store, reloads->rate_hz, &reloads->problem);
    } else {
        reloads->next.config = reloads->show.config;
        reloads->loaded =
            show_load(&reloads->next, reloads->store, reloads->rate_hz, &reloads->problem);
    }
}

static void finish_loading(struct job *job)
{
    struct reloads *reloads = (struct reloads *)job;
    reloads->stage = reloads->loaded ? RELOAD_LOADED : RELOAD_IDLE;
    if (reloads->hub->quit)
        return;
    if (!reloads->loaded && !reloads->served.count)
        notice(NOTICE_WARNING, "the pools stay at their former sample rate: %s",
               reloads->problem.text);
    for (int i = 0; !reloads->loaded && i < reloads->served.count; i++)
        hub_fail(reloads->hub, &reloads->served.peers[i], "/reload", reloads->problem.text);
    reloads_tend(reloads);
}

bool reloads_init(struct reloads *reloads, struct hub *hub, struct config *config, int wake)
{
    reloads->job = (struct job){load, finish_loading};
    reloads->hub = hub;
    reloads->show.config = reloads->first_config = config;
    reloads->store = show_store_new();
    reloads->worker = worker_new("loader", wake);
    return reloads->store && reloads->worker;
}

static void let_config_go(struct reloads *reloads, struct config *config,
                          const struct config *still_used)
{
    if (config != still_used && config != reloads->first_config)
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

void reloads_clear(struct reloads *reloads)
{
    if (reloads->store)
        clip_store_abandon(reloads->store);
    worker_free(reloads->worker);
    for (struct retired_pools *retired; (retired = reloads->retired); free(retired)) {
        reloads->retired = retired->next;
        free_pools(&retired->job);
    }
    if (reloads->stage != RELOAD_IDLE) {
        pools_free(reloads->store, reloads->next.pools);
        let_config_go(reloads, reloads->next.config, reloads->show.config);
    }
    pools_free(reloads->store, reloads->show.pools);
    let_config_go(reloads, reloads->show.config, NULL);
    config_free(reloads->first_config);
    clip_store_free(reloads->store);
}

void reloads_request(struct reloads *reloads, const struct peer *peer)
{
    struct reload_askers *waiting = &reloads->waiting;
    for (int i = 0; i < waiting->count; i++)
        if (peer_same(&waiting->peers[i], peer))
            return;
    if (waiting->count == RELOAD_ASKERS_MAX)
        hub_fail(reloads->hub, peer, "/reload", "a reload is already waiting its turn");
    else
        waiting->peers[waiting->count++] = *peer;
    reloads_tend(reloads);
}

void reloads_resample(struct reloads *reloads)
{
    reloads->resample = true;
}

static void retire(struct reloads *reloads, struct pools *pools, double needed_until_seconds)
{
    struct retired_pools *retired = malloc(sizeof *retired);
    if (!retired) /* To leak them is better than to free them under the mixer. */
        return;
    *retired = (struct retired_pools){{free_pools, free_job},
                                      reloads->store,
                                      pools,
                                      MAX(needed_until_seconds, reloads->played_seconds) +
                                          RETIREMENT_MARGIN_SECONDS,
                                      reloads->retired};
    reloads->retired = retired;
}

static void tell_of_reload(struct reloads *reloads)
{
    struct hub *hub = reloads->hub;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const struct parameter *parameter = parameter_of_slot(slot);
        if (reloads->next.setup.changed[slot] &&
            (parameter->when != WHEN_LIVE || parameter->scope != SCOPE_WORLD))
            post_echo(&hub->post, slot);
    }
    reloads->count = (reloads->count + 1) % COUNTER_WRAP;
    post_broadcast(&hub->post,
                   &(struct event){.sent = SENT_DAEMON_RELOADED, .numbers = {reloads->count}});
    for (int i = 0; i < reloads->served.count; i++)
        hub_done(hub, &reloads->served.peers[i], "/reload");
    const char *path = reloads->show.config->path;
    notice(NOTICE_INFO, "reloaded %s", path ? path : "the built-in defaults");
}

void reloads_adopted(struct reloads *reloads, double needed_until_seconds)
{
    retire(reloads, reloads->show.pools, needed_until_seconds);
    let_config_go(reloads, reloads->show.config, reloads->next.config);
    reloads->show = reloads->next;
    reloads->stage = RELOAD_IDLE;
    if (reloads->served.count)
        tell_of_reload(reloads);
}

static void free_played(struct reloads *reloads)
{
    for (struct retired_pools **link = &reloads->retired, *retired; (retired = *link);) {
        struct retired_pools *next = retired->next;
        if (reloads->played_seconds > retired->needed_until_seconds &&
            worker_submit(reloads->worker, &retired->job))
            *link = next;
        else
            link = &retired->next;
    }
}

void reloads_tend(struct reloads *reloads)
{
    struct hub *hub = reloads->hub;
    free_played(reloads);
    if (reloads->stage == RELOAD_LOADED && ring_room(hub->commands)) {
        ring_push(hub->commands,
                  &(struct command){.id = COMMAND_ADOPT, .parcel = &reloads->next.setup});
        reloads->stage = RELOAD_SWAPPING;
    }
    if (reloads->stage != RELOAD_IDLE || (!reloads->waiting.count && !reloads->resample))
        return;
    reloads->served = reloads->waiting;
    reloads->rate_hz = hub->post.rate_hz;
    if (!worker_submit(reloads->worker, &reloads->job))
        return;
    reloads->stage = RELOAD_LOADING;
    /* A reload that fails must not cost the resampling its turn. */
    reloads->resample &= reloads->waiting.count > 0;
    reloads->waiting.count = 0;
}
