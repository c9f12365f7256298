#include "control/state_store.h"

#include <assert.h>

#include "base/log.h"
#include "config/state_file.h"

#define HOLD_MAX_S 1.0

static bool is_saving(const struct state_store *state_store)
{
    return state_store->request.id == COMMAND_STATE_SAVE;
}

static bool is_resuming(const struct state_store *state_store)
{
    return !is_saving(state_store) && state_store->request.peer.kind == PEER_NOBODY;
}

static void use_disk(struct job *job)
{
    struct state_store *state_store = (struct state_store *)job;
    const char *folder = state_store->links.options->state_folder;
    const char *name = state_store->request.value.text;
    if (is_saving(state_store))
        state_store->succeeded =
            state_file_save(folder, name, state_store->archive, &state_store->error);
    else
        state_store->succeeded =
            state_file_load(folder, name, state_store->archive, &state_store->error);
    if (is_resuming(state_store) && !state_store->succeeded)
        state_file_set_aside(folder, name, &state_store->error);
}

static void note_outcome(struct state_store *state_store, bool succeeded)
{
    if (is_resuming(state_store)) {
        state_store->resumed = succeeded;
    } else if (state_store->request.id == COMMAND_STATE_SAVE &&
               state_store->request.peer.kind == PEER_NOBODY) {
        state_store->autosave_failed = !succeeded;
        state_store->autosave_error = state_store->error;
    }
}

static void end(struct state_store *state_store, bool succeeded)
{
    const struct server_links *links = &state_store->links;
    const char *address = command_rows[state_store->request.id].address;
    if (succeeded)
        replies_done(links->replies, &state_store->request.peer, address);
    else
        replies_fail(links->replies, &state_store->request.peer, address, state_store->error.text);
    if (is_resuming(state_store))
        log_print(LOG_LEVEL_INFO, "%s, with seed %d",
                  succeeded ? "resumed from the state \"" AUTOMATIC_STATE_NAME "\""
                            : "starting afresh",
                  settings_integer(links->settings, PARAM_SEED_WORLD));
    note_outcome(state_store, succeeded);
    archive_empty(state_store->archive);
    assert(state_store->count > 0);
    state_store->stage = STATE_STORE_IDLE;
    state_store->count--;
}

static void ask_engine(struct state_store *state_store, enum command_id id)
{
    state_store->stage = STATE_STORE_AT_ENGINE;
    const struct command command = {.id = id, .payload = state_store->archive};
    if (ring_push(state_store->links.commands, &command))
        return;
    error_set(&state_store->error, "commands are coming too fast; try again");
    end(state_store, false);
}

static void ask_disk(struct state_store *state_store)
{
    state_store->stage = STATE_STORE_AT_DISK;
    worker_submit(state_store->worker, &state_store->job);
}

static void begin(struct state_store *state_store, const struct command *request)
{
    state_store->request = *request;
    state_store->began_s = state_store->links.time->steady_s;
    if (is_saving(state_store))
        ask_engine(state_store, COMMAND_CAPTURE);
    else
        ask_disk(state_store);
}

static void leave_disk(struct job *job)
{
    struct state_store *state_store = (struct state_store *)job;
    if (is_saving(state_store) || !state_store->succeeded)
        end(state_store, state_store->succeeded);
    else if (state_store->request.numbers[1] != 0)
        ask_engine(state_store, COMMAND_RESTORE_WORLD);
    else
        ask_engine(state_store, COMMAND_RESTORE);
}

void state_store_returned(struct state_store *state_store)
{
    assert(state_store->stage == STATE_STORE_AT_ENGINE);
    if (is_saving(state_store))
        ask_disk(state_store);
    else
        end(state_store, true);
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
           !(is_saving(state_store) && state_store->stage == STATE_STORE_AT_DISK);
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

bool state_store_init(struct state_store *state_store, struct server_links links, int wake)
{
    state_store->job = (struct job){use_disk, leave_disk};
    state_store->links = links;
    state_store->worker = worker_new("state", wake);
    state_store->waiting = ring_new(sizeof(struct command), COMMAND_RING_ITEMS);
    state_store->archive = archive_new();
    return state_store->worker && state_store->waiting && state_store->archive;
}

void state_store_clear(struct state_store *state_store)
{
    worker_free(state_store->worker);
    ring_free(state_store->waiting);
    archive_free(state_store->archive);
}
