#include "control/server.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "schema/address.h"
#include "send/initial_sync.h"

enum { NOTICES_PER_SECOND = 2, NOTICES_AT_ONCE = 20, FAILS_PER_SECOND = 200, FAILS_AT_ONCE = 100 };

static void read_allow_lists(struct hub *hub)
{
    struct problem ignored; /* the validator has passed both */
    allow_list_parse(&hub->may_control, settings_text(&hub->settings, PARAM_OSC_ALLOW_CONTROL),
                     &ignored);
    allow_list_parse(&hub->may_view, settings_text(&hub->settings, PARAM_OSC_ALLOW_VIEW), &ignored);
}

static bool open_log(struct hub *hub, struct problem *problem)
{
    hub->recorder = recorder_open(hub->options->log, hub->wake, problem);
    if (!hub->recorder)
        return false;
    struct outlet *log = outlet_new(OUTLET_LOG, &hub->options->log_filter);
    if (!log)
        return problem_set(problem, "out of memory");
    for (int i = 0; i < log->filter.count; i++)
        if (!filter_knows_prefix(log->filter.prefixes[i], problem))
            notice(NOTICE_WARNING, "--filter: %s", problem->text);
    log->recorder = hub->recorder;
    post_add(&hub->post, log);
    return true;
}

static bool build(struct hub *hub, struct config *config, int rate_hz, int socket, int wake,
                  struct problem *problem)
{
    hub->wake = wake;
    hub->settings = config->settings;
    read_allow_lists(hub);
    if (!reloads_init(&hub->reloads, hub, config, wake))
        return problem_set(problem, "out of memory");
    hub->commands = ring_new(sizeof(struct command), COMMAND_RING_ITEMS);
    hub->engine =
        (struct engine_outputs){ring_new(sizeof(struct event), EVENT_RING_ITEMS),
                                ring_new(sizeof(struct cue), CUE_RING_ITEMS), &hub->tally};
    hub->terrain_worker = worker_new("terrain", wake);
    chunks_init(&hub->chunks, hub->terrain_worker, &hub->settings);
    if (!hub->commands || !hub->engine.events || !hub->engine.cues || !hub->terrain_worker ||
        !saves_init(&hub->saves, hub, wake) ||
        !post_init(&hub->post, &hub->settings, socket, rate_hz))
        return problem_set(problem, "out of memory");
    return true;
}

bool hub_load(struct hub *hub, struct problem *problem)
{
    const struct options *options = hub->options;
    return (!options->script ||
            script_load(&hub->script, options->script, &hub->settings, problem)) &&
           show_load(&hub->reloads.show, hub->reloads.store, hub->post.rate_hz, problem) &&
           (!options->log || open_log(hub, problem));
}

struct hub *hub_new(const struct options *options, struct config *config, int rate_hz, int socket,
                    int wake, struct problem *problem)
{
    struct hub *hub = calloc(1, sizeof *hub);
    if (!hub) {
        config_free(config);
        problem_set(problem, "out of memory");
        return NULL;
    }
    hub->options = options;
    hub->targets_stale = hub->config_is_new = true;
    if (build(hub, config, rate_hz, socket, wake, problem))
        return hub;
    struct problem ignored;
    hub_free(hub, &ignored);
    return NULL;
}

bool hub_free(struct hub *hub, struct problem *problem)
{
    if (!hub)
        return true;
    hub->quit = true;
    saves_clear(&hub->saves);
    worker_free(hub->terrain_worker);
    surveys_clear(&hub->surveys);
    chunks_clear(&hub->chunks);
    reloads_clear(&hub->reloads);
    post_clear(&hub->post);
    script_clear(&hub->script);
    ring_free(hub->commands);
    ring_free(hub->engine.events);
    ring_free(hub->engine.cues);
    const bool logged = recorder_close(hub->recorder, problem);
    free(hub);
    return logged;
}

void hub_set_time(struct hub *hub, int64_t frame, double steady_seconds, double played_seconds)
{
    hub->post.frame = frame;
    hub->post.steady_seconds = steady_seconds;
    hub->reloads.played_seconds = played_seconds;
}

void hub_done(struct hub *hub, const struct peer *peer, const char *address)
{
    if (peer->kind != PEER_NOBODY)
        post_verdict(&hub->post, peer, &(struct event){.sent = SENT_DONE, .texts = {address}});
}

void hub_note_refusal(struct hub *hub, const struct peer *peer, const char *address,
                      const char *reason)
{
    char sender[PEER_TEXT_SIZE] = "the script", skipped[PEER_TEXT_SIZE] = "";
    hub->refused++;
    if (!allowance_take(&hub->noticed, hub->post.steady_seconds, NOTICES_PER_SECOND,
                        NOTICES_AT_ONCE)) {
        hub->unnoticed++;
        return;
    }
    if (peer->kind == PEER_IPV4 || peer->kind == PEER_IPV6)
        peer_format(peer, sender);
    if (hub->unnoticed)
        snprintf(skipped, sizeof skipped, " (and %ju more, not shown)", (uintmax_t)hub->unnoticed);
    hub->unnoticed = 0;
    notice(NOTICE_WARNING, "refused %s from %s: %s%s", *address ? address : "a packet", sender,
           reason, skipped);
}

void hub_fail(struct hub *hub, const struct peer *peer, const char *address, const char *reason)
{
    const struct event fail = {.sent = SENT_FAIL, .texts = {address, reason}};
    if (peer->kind == PEER_NOBODY)
        notice(NOTICE_ERROR, "%s failed: %s", address, reason);
    else
        hub_note_refusal(hub, peer, address, reason);
    /* In a flood only the sender hears of each. */
    if (allowance_take(&hub->spread, hub->post.steady_seconds, FAILS_PER_SECOND, FAILS_AT_ONCE))
        post_verdict(&hub->post, peer, &fail);
    else
        post_reply_event(&hub->post, peer, &fail);
}

struct ring *hub_way_to_engine(struct hub *hub)
{
    return saves_hold_commands(&hub->saves) ? hub->saves.waiting : hub->commands;
}

bool hub_forward(struct hub *hub, const struct command *command, const char *address)
{
    if (ring_push(hub_way_to_engine(hub), command))
        return true;
    hub_fail(hub, &command->peer, address, "commands are coming too fast; send fewer");
    return false;
}

static void take_value(struct hub *hub, const struct event *event)
{
    if (event->peer.kind != PEER_NOBODY) {
        struct announcement announcement;
        announce_value(&announcement, &hub->settings, event->slot);
        post_reply(&hub->post, &event->peer, &announcement.message);
        return;
    }
    settings_store(&hub->settings, event->slot, &event->value);
    hub->chunks.land_stale = true;
    hub->targets_stale |= parameter_of_slot(event->slot)->scope == SCOPE_TARGET;
    post_echo(&hub->post, event->slot);
}

static void take_members(struct hub *hub)
{
    settings_adopt(&hub->settings, hub->reloads.next.setup.settings);
    read_allow_lists(hub);
    hub->chunks.land_stale = true;
    hub->targets_stale = hub->config_is_new = true;
}

static void take_refusal(struct hub *hub, const struct event *event)
{
    const struct command_row *row = &command_rows[event->command];
    char address[ADDRESS_SIZE];
    address_of_member(row->address, hub->settings.names[row->scope][event->slot], address);
    hub_fail(hub, &event->peer, address, event->value.text);
}

static void take_rate(struct hub *hub, const struct event *event)
{
    post_release(&hub->post, INT64_MAX);
    hub->post.rate_hz = event->slot;
    hub->post.frame = event->frame;
    reloads_resample(&hub->reloads);
}

static void take_event(struct hub *hub, const struct event *event)
{
    switch (event->kind) {
    case EVENT_MESSAGE:
        chunks_note(&hub->chunks, event);
        if (event->peer.kind == PEER_NOBODY)
            post_schedule(&hub->post, event);
        else if (event->sent == SENT_DONE)
            post_verdict(&hub->post, &event->peer, event);
        else
            post_reply_event(&hub->post, &event->peer, event);
        break;
    case EVENT_WITHDRAW:
        schedule_withdraw(hub->post.schedule, event->frame);
        break;
    case EVENT_VALUE:
        take_value(hub, event);
        break;
    case EVENT_REFUSAL:
        take_refusal(hub, event);
        break;
    case EVENT_MEMBERS:
        take_members(hub);
        break;
    case EVENT_PARCEL:
        if (event->command == COMMAND_ADOPT)
            reloads_adopted(&hub->reloads, (double)event->frame / hub->post.rate_hz);
        else
            saves_returned(&hub->saves);
        break;
    case EVENT_RATE:
        take_rate(hub, event);
        break;
    }
}

bool hub_collect(struct hub *hub)
{
    int taken = 0;
    for (const struct event *event;
         taken < EVENT_RING_ITEMS && (event = ring_peek(hub->engine.events)); taken++) {
        take_event(hub, event);
        ring_skip(hub->engine.events);
    }
    taken += worker_reap(hub->terrain_worker);
    taken += worker_reap(hub->saves.worker);
    taken += worker_reap(hub->reloads.worker);
    return taken > 0;
}

/* It sways no choice, so it need not wait behind a save or load. With no room, a later turn tells.
 */
static void tell_demand(struct hub *hub)
{
    const struct demand *demand = &hub->post.demand;
    if (memcmp(demand, &hub->told_demand, sizeof *demand) == 0 || !ring_room(hub->commands))
        return;
    ring_push(hub->commands, &(struct command){.id = COMMAND_DEMAND, .demand = *demand});
    hub->told_demand = *demand;
}

bool hub_tend(struct hub *hub)
{
    struct post *post = &hub->post;
    const int seconds = (int)(post->steady_seconds - hub->started_seconds);
    bool more = opening_send(post);
    if (seconds > hub->heartbeats) {
        hub->heartbeats = seconds;
        post_broadcast(post, &(struct event){.sent = SENT_DAEMON_HEARTBEAT,
                                             .numbers = {seconds % COUNTER_WRAP}});
    }
    tell_demand(hub);
    post_pay_echoes(post);
    reloads_tend(&hub->reloads);
    saves_tend(&hub->saves);
    more |= surveys_send(&hub->surveys, post);
    more |= chunks_send(&hub->chunks, post);
    return more || post->echoes_owed || saves_hold_commands(&hub->saves);
}
