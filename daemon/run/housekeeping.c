#include "run/housekeeping.h"

#include <math.h>
#include <string.h>

#include "base/log.h"
#include "control/warnings.h"
#include "run/systemd.h"
#include "run/wall_clock.h"
#include "send/subscriptions.h"

static void do_nothing(struct job *job)
{
    (void)job;
}

static void finish_probe(struct job *job)
{
    ((struct housekeeping *)job)->probing = false;
}

static void request_automatic(struct server *server, enum command_id id)
{
    state_store_request(&server->state_store,
                        &(struct command){.id = id, .value.text = AUTOMATIC_STATE_NAME});
}

void housekeeping_init(struct housekeeping *housekeeping, struct server *server,
                       struct engine_thread *engine_thread)
{
    const double watchdog_s = systemd_watchdog_seconds();
    *housekeeping =
        (struct housekeeping){.probe = {do_nothing, finish_probe},
                              .server = server,
                              .engine_thread = engine_thread,
                              .interval_s = watchdog_s > 0 && watchdog_s < 1 ? watchdog_s : 1,
                              .next_s = server->started_s,
                              .saved_s = server->started_s,
                              .has_watchdog = watchdog_s > 0};
    if (state_store_will_resume(server->options, &server->settings))
        request_automatic(server, COMMAND_STATE_LOAD);
}

/* The engine is sent the time of day on every turn, so it must have run since the last. Waiting
 * for JACK is no fault, and neither is a slow disk, which a restart would not cure. */
static void feed_watchdog(struct housekeeping *housekeeping)
{
    const uint32_t rounds = engine_thread_rounds(housekeeping->engine_thread);
    if (rounds != housekeeping->engine_rounds && !housekeeping->probing)
        systemd_notify("WATCHDOG=1");
    housekeeping->engine_rounds = rounds;
    if (!housekeeping->probing)
        housekeeping->probing =
            worker_submit(housekeeping->server->terrain_worker, &housekeeping->probe);
}

static void tell_status(struct housekeeping *housekeeping)
{
    const struct server *server = housekeeping->server;
    const int clients = server->router.log ? server->router.count - 1 : server->router.count;
    char status[sizeof housekeeping->status];
    if (server->live_stats.state == JACK_WAITING)
        snprintf(status, sizeof status, "Waiting for JACK; clients: %d", clients);
    else
        snprintf(status, sizeof status, "JACK %s at %d Hz, period %d; clients: %d; xruns: %u",
                 jack_state_name(server->live_stats.state), server->time.rate_hz,
                 server->live_stats.period_frames, clients, server->live_stats.xruns);
    for (int i = 0; i < server->health.count; i++) {
        const struct warning *warning = &server->health.warnings[i];
        const size_t used = strlen(status), room = sizeof status - used;
        if ((size_t)snprintf(status + used, room, " ! %s: %s.", warning->problem,
                             warning->remedy) >= room)
            status[used] = '\0';
    }
    if (strcmp(status, housekeeping->status) != 0)
        systemd_notify("STATUS=%s", status);
    memcpy(housekeeping->status, status, sizeof status);
}

static void tell_reloading(struct housekeeping *housekeeping)
{
    const struct reloader *reloader = &housekeeping->server->reloader;
    const bool reloading = reloader->stage != RELOAD_IDLE && reloader->served.count;
    if (reloading && !housekeeping->reloading)
        systemd_notify("RELOADING=1\nMONOTONIC_USEC=%.0f",
                       housekeeping->server->time.steady_s * 1e6);
    if (!reloading && housekeeping->reloading)
        systemd_notify("READY=1");
    housekeeping->reloading = reloading;
    if (!reloading && !reloader->waiting.count && reloader->verdicts != housekeeping->verdicts) {
        housekeeping->verdicts = reloader->verdicts;
        systemd_leave_verdict(reloader->refusal.text);
    }
}

void housekeeping_autosave(struct housekeeping *housekeeping)
{
    if (settings_number(&housekeeping->server->settings, PARAM_STATE_AUTOSAVE) > 0)
        request_automatic(housekeeping->server, COMMAND_STATE_SAVE);
}

bool housekeeping_saved(const struct housekeeping *housekeeping, struct error *error)
{
    const struct server *server = housekeeping->server;
    if (settings_number(&server->settings, PARAM_STATE_AUTOSAVE) <= 0)
        return true;
    /* The daemon may never get as far as to print its error. */
    if (server->state_store.count)
        log_print(LOG_LEVEL_ERROR, "the last autosave is blocked: %s does not answer",
                  server->options->state_folder);
    if (server->state_store.count || server->state_store.autosave_failed)
        return error_set(error, "stopped without the last autosave; check the state folder");
    return true;
}

double housekeeping_poll(struct housekeeping *housekeeping)
{
    struct server *server = housekeeping->server;
    const double now = server->time.steady_s;
    tell_reloading(housekeeping);
    if (server->state_store.resumed && server->health.resumed_s == 0)
        warnings_note_resume(server);
    if (now < housekeeping->next_s)
        return housekeeping->next_s;
    /* On the grid of the heartbeat, so that an idle daemon wakes once for both. */
    housekeeping->next_s += housekeeping->interval_s *
                            (1 + floor((now - housekeeping->next_s) / housekeeping->interval_s));
    if (housekeeping->has_watchdog)
        feed_watchdog(housekeeping);
    const struct command wall_clock = wall_clock_command();
    ring_push(server->commands, &wall_clock);
    subscriptions_lapse(&server->router);
    warnings_update(server);
    tell_status(housekeeping);
    if (now >= housekeeping->saved_s + settings_number(&server->settings, PARAM_STATE_AUTOSAVE) &&
        !server->state_store.count) {
        housekeeping->saved_s = now;
        housekeeping_autosave(housekeeping);
    }
    return housekeeping->next_s;
}
