#include "control/state_store.h"

#include "base/log.h"
#include "config/state_file.h"
#include "control/server.h"

#define HOLD_SECONDS_MAX 1.0

static bool is_saving(const struct saves *saves)
{
    return saves->request.id == COMMAND_STATE_SAVE;
}

static bool is_resuming(const struct saves *saves)
{
    return !is_saving(saves) && saves->request.peer.kind == PEER_NOBODY;
}

static void use_disk(struct job *job)
{
    struct saves *saves = (struct saves *)job;
    const char *folder = saves->hub->options->state_folder, *name = saves->request.value.text;
    saves->succeeded = is_saving(saves)
                           ? state_file_save(folder, name, saves->archive, &saves->problem)
                           : state_file_load(folder, name, saves->archive, &saves->problem);
    if (is_resuming(saves) && !saves->succeeded)
        state_file_set_aside(folder, name, &saves->problem);
}

static void end(struct saves *saves, bool succeeded)
{
    struct hub *hub = saves->hub;
    const char *address = command_rows[saves->request.id].address;
    if (succeeded)
        hub_done(hub, &saves->request.peer, address);
    else
        hub_fail(hub, &saves->request.peer, address, saves->problem.text);
    if (is_resuming(saves))
        notice(NOTICE_INFO, "%s, with seed %d",
               succeeded ? "resumed from the state \"" AUTOMATIC_STATE_NAME "\""
                         : "starting afresh",
               settings_integer(&hub->settings, PARAM_SEED_WORLD));
    archive_empty(saves->archive);
    saves->stage = SAVES_IDLE;
    saves->count--;
}

static void ask_engine(struct saves *saves, enum command_id id)
{
    saves->stage = SAVES_AT_ENGINE;
    if (!ring_push(saves->hub->commands, &(struct command){.id = id, .parcel = saves->archive}))
        end(saves, problem_set(&saves->problem, "commands are coming too fast; try again"));
}

static void ask_disk(struct saves *saves)
{
    saves->stage = SAVES_AT_DISK;
    worker_submit(saves->worker, &saves->job);
}

static void begin(struct saves *saves, const struct command *request)
{
    saves->request = *request;
    saves->began_seconds = saves->hub->post.steady_seconds;
    if (is_saving(saves))
        ask_engine(saves, COMMAND_CAPTURE);
    else
        ask_disk(saves);
}

static void leave_disk(struct job *job)
{
    struct saves *saves = (struct saves *)job;
    if (is_saving(saves) || !saves->succeeded)
        end(saves, saves->succeeded);
    else
        ask_engine(saves, COMMAND_RESTORE);
}

void saves_returned(struct saves *saves)
{
    if (is_saving(saves))
        ask_disk(saves);
    else
        end(saves, true);
}

static bool is_overdue(const struct saves *saves)
{
    return saves->stage != SAVES_IDLE &&
           saves->hub->post.steady_seconds > saves->began_seconds + HOLD_SECONDS_MAX;
}

/* Whether the engine has yet to do its part of the request that is under way. */
static bool awaits_engine(const struct saves *saves)
{
    return saves->stage != SAVES_IDLE && !(is_saving(saves) && saves->stage == SAVES_AT_DISK);
}

static int count_waiting(const struct saves *saves)
{
    return COMMAND_RING_ITEMS - (int)ring_room(saves->waiting);
}

bool saves_hold_commands(const struct saves *saves)
{
    const int requests = saves->count - (saves->stage != SAVES_IDLE);
    return count_waiting(saves) > requests ||
           ((requests || awaits_engine(saves)) && !is_overdue(saves));
}

/* Each waiting command is looked at once. Those that stay go round to the back, in their order. */
void saves_tend(struct saves *saves)
{
    bool one_stays = false;
    for (int left = count_waiting(saves); left > 0; left--) {
        struct command next;
        ring_pop(saves->waiting, &next);
        const bool is_request = command_uses_state(next.id);
        if (is_request && !one_stays && saves->stage == SAVES_IDLE) {
            begin(saves, &next);
        } else if (!is_request && (is_overdue(saves) || (!one_stays && !awaits_engine(saves))) &&
                   ring_room(saves->hub->commands)) {
            ring_push(saves->hub->commands, &next);
        } else {
            ring_push(saves->waiting, &next);
            one_stays = true;
        }
    }
}

void saves_request(struct saves *saves, const struct command *command)
{
    if (saves->count == SAVES_WAITING_MAX || !ring_push(saves->waiting, command)) {
        hub_fail(saves->hub, &command->peer, command_rows[command->id].address,
                 "too many saves and loads are waiting; wait for /done");
        return;
    }
    saves->count++;
    saves_tend(saves);
}

bool saves_will_resume(const struct options *options, const struct settings *settings)
{
    return options->mode == MODE_LIVE && settings_integer(settings, PARAM_STATE_RESUME) &&
           state_file_exists(options->state_folder, AUTOMATIC_STATE_NAME);
}

bool saves_init(struct saves *saves, struct hub *hub, int wake)
{
    saves->job = (struct job){use_disk, leave_disk};
    saves->hub = hub;
    saves->worker = worker_new("state", wake);
    saves->waiting = ring_new(sizeof(struct command), COMMAND_RING_ITEMS);
    saves->archive = archive_new();
    return saves->worker && saves->waiting && saves->archive;
}

void saves_clear(struct saves *saves)
{
    worker_free(saves->worker);
    ring_free(saves->waiting);
    archive_free(saves->archive);
}
