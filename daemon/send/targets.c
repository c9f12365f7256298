#include "send/targets.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/worker.h"
#include "net/udp.h"
#include "schema/network.h"
#include "send/subscriptions.h"

enum { RETRY_S = 5, LOOK_UP_AGAIN_S = 60, QUIET_S = 60 };

/* What needs a new destination when it changes. Zeroed whole, so that it can be compared as bytes.
 */
struct route {
    char name[NAME_SIZE], host[HOST_SIZE], interface[NAME_SIZE], spare[2];
    int port, ttl;
    struct filter filter;
};

struct target {
    struct job job;
    struct targets *all;
    int member;
    bool wanted;
    struct route route;
    struct rewrite rewrite;
    char map[CONFIG_TEXT_SIZE];      /* the text that `rewrite` was read from */
    struct destination *destination; /* NULL while it cannot be reached */
    double next_try_s;
    double quiet_until_s; /* a spell of trouble gets one line */

    struct worker *resolver;
    bool looking;
    struct {
        char host[HOST_SIZE];
        bool found;
        struct peer peer;
        struct error error;
    } lookup;
};

struct targets {
    struct router *router; /* NULL while they are being freed */
    int wake;
    struct target *members[TARGETS_MAX];
};

struct targets *targets_new(struct router *router, int wake)
{
    struct targets *targets = calloc(1, sizeof *targets);
    if (targets)
        *targets = (struct targets){.router = router, .wake = wake};
    return targets;
}

void targets_free(struct targets *targets)
{
    if (!targets)
        return;
    targets->router = NULL;
    for (int member = 0; member < TARGETS_MAX; member++) {
        if (targets->members[member])
            worker_free(targets->members[member]->resolver);
        free(targets->members[member]);
    }
    free(targets);
}

static void complain(struct target *target, const char *cause)
{
    const double now = target->all->router->time->steady_s;
    if (now >= target->quiet_until_s)
        log_print(LOG_LEVEL_WARNING, "target %s: %s; it will be tried again", target->route.name,
                  cause);
    target->quiet_until_s = now + QUIET_S;
}

static void close_destination(struct target *target)
{
    if (target->destination)
        router_remove(target->all->router, target->destination);
    target->destination = NULL;
}

static bool rewrite_alike(const struct target *a, const struct target *b)
{
    return a->rewrite.split == b->rewrite.split &&
           a->rewrite.mapped_only == b->rewrite.mapped_only &&
           strcmp(a->rewrite.prefix, b->rewrite.prefix) == 0 && strcmp(a->map, b->map) == 0;
}

/* Targets that are alike share the first one's rewrite, so that streams are shaped once for all. */
static const struct rewrite *shared_rewrite(const struct target *target)
{
    if (rewrite_is_plain(&target->rewrite))
        return NULL;
    for (int member = 0; member < target->member; member++) {
        const struct target *earlier = target->all->members[member];
        if (earlier && rewrite_alike(earlier, target))
            return &earlier->rewrite;
    }
    return &target->rewrite;
}

/* When memory is short, everything is sent. */
static void keep_last_sent(struct destination *destination, bool changes_only)
{
    if (!changes_only) {
        free(destination->last_sent);
        destination->last_sent = NULL;
    } else if (!destination->last_sent) {
        destination->last_sent = calloc(1, sizeof *destination->last_sent);
    }
}

static void configure_destination(struct target *target)
{
    const struct settings *settings = target->all->router->settings;
    const float rate_hz = settings_number(settings, PARAM_TARGET_RATE + target->member);
    target->destination->rewrite = shared_rewrite(target);
    keep_last_sent(target->destination,
                   settings_integer(settings, PARAM_TARGET_CHANGES_ONLY + target->member));
    target->destination->bundles =
        settings_integer(settings, PARAM_TARGET_BUNDLES + target->member);
    target->destination->stream_interval_s = rate_hz > 0 ? 1.0 / rate_hz : 0;
}

static bool open_destination(struct target *target, const struct peer *peer, struct error *error)
{
    struct router *router = target->all->router;
    if (target->destination && peer_same(&target->destination->peer, peer))
        return true;
    close_destination(target);
    if (subscriptions_would_loop(router, peer))
        return error_set(error,
                         "port %d is the daemon's own; give the port on which the client listens",
                         peer->port);
    struct destination *destination = destination_new(DESTINATION_TARGET, &target->route.filter);
    if (!destination)
        return error_set(error, "out of memory");
    destination->member = target->member;
    destination->peer = *peer;
    destination->socket = udp_open_to(peer, target->route.ttl, target->route.interface, error);
    destination->owns_socket = destination->socket >= 0;
    if (!destination->owns_socket) {
        destination_free(destination);
        return false;
    }
    target->destination = destination;
    configure_destination(target);
    router_add(router, destination);
    return true;
}

static void look_up(struct job *job)
{
    struct target *target = (struct target *)job;
    target->lookup.found = udp_resolve(target->lookup.host, 0, LOOKUP_NAMES, &target->lookup.peer,
                                       &target->lookup.error);
}

/* A name that stops resolving keeps its last address. */
static void finish_lookup(struct job *job)
{
    struct target *target = (struct target *)job;
    target->looking = false;
    if (!target->all->router || !target->wanted ||
        strcmp(target->lookup.host, target->route.host) != 0)
        return;
    target->lookup.peer.port = (uint16_t)target->route.port;
    const bool opened = target->lookup.found &&
                        open_destination(target, &target->lookup.peer, &target->lookup.error);
    if (!opened)
        complain(target, target->lookup.error.text);
    target->next_try_s = target->all->router->time->steady_s + (opened ? LOOK_UP_AGAIN_S : RETRY_S);
}

static void reach(struct target *target)
{
    struct error error;
    struct peer peer;
    target->next_try_s = target->all->router->time->steady_s + RETRY_S;
    if (udp_resolve(target->route.host, target->route.port, LOOKUP_NUMERIC, &peer, &error)) {
        if (open_destination(target, &peer, &error))
            target->next_try_s = INFINITY;
        else
            complain(target, error.text);
        return;
    }
    if (!target->resolver)
        target->resolver = worker_new("resolver", target->all->wake);
    memcpy(target->lookup.host, target->route.host, HOST_SIZE);
    target->looking = target->resolver && worker_submit(target->resolver, &target->job);
}

/* The validator has passed every text that is parsed here. */
static void read_route(const struct target *target, const struct settings *settings,
                       struct route *route)
{
    const int member = target->member;
    struct error ignored;
    memset(route, 0, sizeof *route);
    snprintf(route->name, NAME_SIZE, "%s", settings->names[SCOPE_TARGET][member]);
    snprintf(route->host, HOST_SIZE, "%s", settings_text(settings, PARAM_TARGET_HOST + member));
    snprintf(route->interface, NAME_SIZE, "%s",
             settings_text(settings, PARAM_TARGET_INTERFACE + member));
    route->port = settings_integer(settings, PARAM_TARGET_PORT + member);
    route->ttl = settings_integer(settings, PARAM_TARGET_TTL + member);
    filter_add(&route->filter, settings_text(settings, PARAM_TARGET_FILTER + member), &ignored);
}

/* Says whether it has changed. A fader on a target's offset comes here with every move. */
static bool read_rewrite(struct target *target, const struct settings *settings)
{
    struct rewrite *rewrite = &target->rewrite;
    const char *prefix = settings_text(settings, PARAM_TARGET_PREFIX + target->member);
    const char *map = settings_text(settings, PARAM_TARGET_MAP + target->member);
    const bool split = settings_integer(settings, PARAM_TARGET_SPLIT + target->member);
    const bool mapped_only = settings_integer(settings, PARAM_TARGET_MAPPED_ONLY + target->member);
    struct error ignored;
    if (split == rewrite->split && mapped_only == rewrite->mapped_only &&
        strcmp(prefix, rewrite->prefix) == 0 && strcmp(map, target->map) == 0)
        return false;
    snprintf(rewrite->prefix, PREFIX_SIZE, "%s", prefix);
    snprintf(target->map, sizeof target->map, "%s", map);
    rewrite->split = split;
    rewrite->mapped_only = mapped_only;
    mapping_parse(&rewrite->mapping, map, &ignored);
    return true;
}

static void refresh(struct target *target, const struct settings *settings, bool wanted)
{
    struct route route;
    read_route(target, settings, &route);
    if (wanted != target->wanted || memcmp(&route, &target->route, sizeof route) != 0) {
        close_destination(target);
        target->next_try_s = target->quiet_until_s = 0;
    }
    target->route = route;
    target->wanted = wanted;
    if (target->destination)
        configure_destination(target);
}

void targets_refresh(struct targets *targets)
{
    const struct settings *settings = targets->router->settings;
    bool rewritten = false;
    for (int member = 0; member < TARGETS_MAX; member++) {
        const bool wanted = settings_target_is_on(settings, member);
        struct target **target = &targets->members[member];
        if (wanted && !*target && (*target = malloc(sizeof **target)))
            **target =
                (struct target){.job = {look_up, finish_lookup}, .all = targets, .member = member};
        if (!*target)
            continue;
        rewritten |= read_rewrite(*target, settings);
        refresh(*target, settings, wanted);
    }
    if (rewritten)
        router_note_demand(targets->router);
}

static void meet_error(struct target *target, int error)
{
    complain(target, error == EAGAIN ? "its packets are not leaving; is the host switched off?"
                                     : strerror(error));
    /* An interface that is plugged in again has another index, so its name is looked up anew. */
    if (*target->route.interface && error != EAGAIN) {
        close_destination(target);
        target->next_try_s = target->all->router->time->steady_s + RETRY_S;
    }
}

void targets_poll(struct targets *targets)
{
    for (int member = 0; member < TARGETS_MAX; member++) {
        struct target *target = targets->members[member];
        if (!target)
            continue;
        worker_reap(target->resolver);
        if (target->wanted && !target->looking &&
            targets->router->time->steady_s >= target->next_try_s)
            reach(target);
        if (target->destination && target->destination->error)
            meet_error(target, target->destination->error);
    }
}
