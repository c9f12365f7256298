#include "run/housekeeping.h"

#include <math.h>
#include <string.h>

#include "run/systemd.h"
#include "run/wall_clock.h"
#include "send/subscriptions.h"

static void do_nothing(struct job *job)
{
    (void)job;
}

static void finish_probe(struct job *job)
{
    ((struct chores *)job)->probing = false;
}

static void request_automatic(struct hub *hub, enum command_id id)
{
    saves_request(&hub->saves, &(struct command){.id = id, .value.text = AUTOMATIC_STATE_NAME});
}

void chores_init(struct chores *chores, struct hub *hub, struct runner *runner)
{
    const double watchdog_seconds = service_watchdog_seconds();
    *chores = (struct chores){
        {do_nothing, finish_probe},
        hub,
        runner,
        .interval_seconds = watchdog_seconds > 0 && watchdog_seconds < 1 ? watchdog_seconds : 1,
        .next_seconds = hub->started_seconds,
        .saved_seconds = hub->started_seconds,
        .has_watchdog = watchdog_seconds > 0};
    if (saves_will_resume(hub->options, &hub->settings))
        request_automatic(hub, COMMAND_STATE_LOAD);
}

/* The engine is sent the time of day on every turn, so it must have stirred since the last. Waiting
 * for JACK is no illness, and neither is a slow disk, which a restart would not cure. */
static void feed_watchdog(struct chores *chores)
{
    const uint32_t rounds = runner_rounds(chores->runner);
    if (rounds != chores->engine_rounds && !chores->probing)
        service_notify("WATCHDOG=1");
    chores->engine_rounds = rounds;
    if (!chores->probing)
        chores->probing = worker_submit(chores->hub->terrain_worker, &chores->probe);
}

static void tell_status(struct chores *chores)
{
    const struct hub *hub = chores->hub;
    const int clients = hub->post.count - (hub->post.log != NULL);
    char status[sizeof chores->status];
    if (hub->health.state == JACK_WAITING)
        snprintf(status, sizeof status, "Waiting for JACK; clients: %d", clients);
    else
        snprintf(status, sizeof status, "JACK %s at %d Hz, period %d; clients: %d; xruns: %u",
                 jack_state_name(hub->health.state), hub->post.rate_hz, hub->health.period_frames,
                 clients, hub->health.xruns);
    if (strcmp(status, chores->status) != 0)
        service_notify("STATUS=%s", status);
    memcpy(chores->status, status, sizeof status);
}

static void tell_reloading(struct chores *chores)
{
    const struct reloads *reloads = &chores->hub->reloads;
    const bool reloading = reloads->stage != RELOAD_IDLE && reloads->served.count;
    if (reloading != chores->reloading)
        service_notify(reloading ? "RELOADING=1\nMONOTONIC_USEC=%.0f" : "READY=1",
                       chores->hub->post.steady_seconds * 1e6);
    chores->reloading = reloading;
}

void chores_autosave(struct chores *chores)
{
    if (settings_number(&chores->hub->settings, PARAM_STATE_AUTOSAVE) > 0)
        request_automatic(chores->hub, COMMAND_STATE_SAVE);
}

double chores_tend(struct chores *chores)
{
    struct hub *hub = chores->hub;
    const double now = hub->post.steady_seconds;
    tell_reloading(chores);
    if (now < chores->next_seconds)
        return chores->next_seconds;
    /* On the grid of the heartbeat, so that an idle daemon wakes once for both. */
    chores->next_seconds += chores->interval_seconds *
                            (1 + floor((now - chores->next_seconds) / chores->interval_seconds));
    if (chores->has_watchdog)
        feed_watchdog(chores);
    const struct command wall_clock = wall_clock_command();
    ring_push(hub->commands, &wall_clock);
    subscriptions_lapse(&hub->post);
    tell_status(chores);
    if (now >= chores->saved_seconds + settings_number(&hub->settings, PARAM_STATE_AUTOSAVE) &&
        !hub->saves.count) {
        chores->saved_seconds = now;
        chores_autosave(chores);
    }
    return chores->next_seconds;
}
