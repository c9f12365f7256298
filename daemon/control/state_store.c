#include "control/state_store.h"

#include <assert.h>
#include <stdlib.h>

#include "base/log.h"
#include "config/state_file.h"

#define HOLD_MAX_S 1.0

static bool is_resuming(const struct state_store *state_store)
{
    const struct command *request = &state_store->work.request;
    return request->id == COMMAND_STATE_LOAD && request->peer.kind == PEER_NOBODY;
}

static void use_disk(struct job *job)
{
    struct state_store *state_store = (struct state_store *)job;
    struct state_job *work = &state_store->work;
    const char *folder = state_store->links.options->state_folder;
    state_store->succeeded = state_job_run(work, folder);
    if (is_resuming(state_store) && !state_store->succeeded)
        state_file_set_aside(folder, work->request.value.text, &work->error);
}

static void reply_names(struct state_store *state_store)
{
    struct state_job *work = &state_store->work;
    const enum sent_id sent =
        work->request.id == COMMAND_SCENE_LIST ? SENT_SCENE_SAVED : SENT_STATE_SAVED;
    for (int i = 0; i < work->found.count; i++)
        replies_send_event(state_store->links.replies, &work->request.peer,
                           &(struct event){.sent = sent, .texts = {work->found.names[i]}});
    free(work->found.names);
    work->found = (struct saved_names){0};
}

static void note_outcome(struct state_store *state_store, bool succeeded)
{
    if (is_resuming(state_store)) {
        state_store->resumed = succeeded;
    } else if (state_store->work.request.id == COMMAND_STATE_SAVE &&
               state_store->work.request.peer.kind == PEER_NOBODY) {
        state_store->autosave_failed = !succeeded;
        state_store->autosave_error = state_store->work.error;
    }
}

static void end(struct state_store *state_store, bool succeeded)
{
    const struct server_links *links = &state_store->links;
    const char *address = command_rows[state_store->work.request.id].address;
    if (succeeded)
        replies_done(links->replies, &state_store->work.request.peer, address);
    else
        replies_fail(links->replies, &state_store->work.request.peer, address,
                     state_store->work.error.text);
    if (is_resuming(state_store))
        log_print(LOG_LEVEL_INFO, "%s, with seed %d",
                  succeeded ? "resumed from the state \"" AUTOMATIC_STATE_NAME "\""
                            : "starting afresh",
                  settings_integer(links->settings, PARAM_SEED_WORLD));
    note_outcome(state_store, succeeded);
    archive_empty(state_store->work.archive);
    assert(state_store->count > 0);
    state_store->stage = STATE_STORE_IDLE;
    state_store->count--;
}

static void ask_engine(struct state_store *state_store, enum command_id id)
{
    state_store->stage = STATE_STORE_AT_ENGINE;
    const struct command command = {.id = id, .payload = state_store->work.archive};
    if (ring_push(state_store->links.commands, &command))
        return;
    error_set(&state_store->work.error, "commands are coming too fast; try again");
    end(state_store, false);
}

static void ask_disk(struct state_store *state_store)
{
    state_store->stage = STATE_STORE_AT_DISK;
    worker_submit(state_store->worker, &state_store->job);
}

static void begin(struct state_store *state_store, const struct command *request)
{
    state_store->work.request = *request;
    state_store->began_s = state_store->links.time->steady_s;
    if (!state_job_check(&state_store->work, state_store->reloader->loaded_config.config))
        end(state_store, false);
    else if (request->id == COMMAND_STATE_SAVE || request->id == COMMAND_SCENE_SAVE)
        ask_engine(state_store, COMMAND_CAPTURE);
    else
        ask_disk(state_store);
}

static void leave_disk(struct job *job)
{
    struct state_store *state_store = (struct state_store *)job;
    const struct command *request = &state_store->work.request;
    const bool changes_config = request->id == COMMAND_SCENE_SAVE ||
                                request->id == COMMAND_SCENE_DELETE ||
                                request->id == COMMAND_MOD_ADD || request->id == COMMAND_MOD_REMOVE;
    reply_names(state_store);
    if (state_store->succeeded && changes_config) {
        state_store->stage = STATE_STORE_AT_RELOADER;
        reloader_renew_saved(state_store->reloader);
    } else if (state_store->succeeded && request->id == COMMAND_STATE_LOAD) {
        const bool keeps_rig = request->numbers[1] != 0;
        ask_engine(state_store, keeps_rig ? COMMAND_RESTORE_WORLD : COMMAND_RESTORE);
    } else {
        end(state_store, state_store->succeeded);
    }
}

void state_store_returned(struct state_store *state_store)
{
    const enum command_id id = state_store->work.request.id;
    assert(state_store->stage == STATE_STORE_AT_ENGINE);
    if (id == COMMAND_SCENE_SAVE)
        state_job_take_look(&state_store->work, state_store->links.settings);
    if (id == COMMAND_STATE_LOAD)
        end(state_store, true);
    else
        ask_disk(state_store);
}

static bool is_overdue(const struct state_store *state_store)
{
    return state_store->stage != STATE_STORE_IDLE &&
           state_store->links.time->steady_s > state_store->began_s + HOLD_MAX_S;
}

/* Whether the engine has yet to do its part of the request that is under way. */
static bool awaits_engine(const struct state_store *state_store)
{
    return state_store->stage != STATE_STORE_IDLE &&
           !(state_store->work.request.id == COMMAND_STATE_SAVE &&
             state_store->stage == STATE_STORE_AT_DISK);
}

static int count_waiting(const struct state_store *state_store)
{
    return (int)ring_count(state_store->waiting);
}

bool state_store_hold_commands(const struct state_store *state_store)
{
    int requests = state_store->count; /* that have not begun */
    if (state_store->stage != STATE_STORE_IDLE)
        requests--;
    return count_waiting(state_store) > requests ||
           ((requests || awaits_engine(state_store)) && !is_overdue(state_store));
}

/* Each waiting command is looked at once. Those that stay go round to the back, in their order. */
void state_store_poll(struct state_store *state_store)
{
    bool one_stays = false;
    if (state_store->stage == STATE_STORE_AT_RELOADER &&
        !reloader_is_renewing_saved(state_store->reloader))
        end(state_store, true);
    for (int left = count_waiting(state_store); left > 0; left--) {
        struct command next;
        ring_pop(state_store->waiting, &next);
        const bool is_request = command_uses_state(next.id);
        if (is_request && !one_stays && state_store->stage == STATE_STORE_IDLE) {
            begin(state_store, &next);
        } else if (!is_request &&
                   (is_overdue(state_store) || (!one_stays && !awaits_engine(state_store))) &&
                   ring_room(state_store->links.commands)) {
            ring_push(state_store->links.commands, &next);
        } else {
            ring_push(state_store->waiting, &next);
            one_stays = true;
        }
    }
}

void state_store_request(struct state_store *state_store, const struct command *command)
{
    if (state_store->count == STATE_STORE_WAITING_MAX ||
        !ring_push(state_store->waiting, command)) {
        replies_fail(state_store->links.replies, &command->peer, command_rows[command->id].address,
                     "too many saves and loads are waiting; wait for /done");
        return;
    }
    state_store->count++;
    state_store_poll(state_store);
}

bool state_store_will_resume(const struct options *options, const struct settings *settings)
{
    return options->mode == MODE_LIVE && settings_integer(settings, PARAM_STATE_RESUME) &&
           state_file_exists(options->state_folder, AUTOMATIC_STATE_NAME);
}

bool state_store_init(struct state_store *state_store, struct server_links links,
                      struct reloader *reloader, int wake)
{
    state_store->job = (struct job){use_disk, leave_disk};
    state_store->links = links;
    state_store->reloader = reloader;
    state_store->worker = worker_new("state", wake);
    state_store->waiting = ring_new(sizeof(struct command), COMMAND_RING_ITEMS);
    state_store->work.archive = archive_new();
    return state_store->worker && state_store->waiting && state_store->work.archive;
}

void state_store_clear(struct state_store *state_store)
{
    worker_free(state_store->worker);
    ring_free(state_store->waiting);
    archive_free(state_store->work.archive);
}
