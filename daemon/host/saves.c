#include "host/saves.h"

#include <string.h>

#include "host/hub.h"
#include "io/state_file.h"

static void begin(struct saves *saves);

static bool is_saving(const struct saves *saves)
{
    return saves->requests[0].id == COMMAND_STATE_SAVE;
}

static void use_disk(struct job *job)
{
    struct saves *saves = (struct saves *)job;
    const char *folder = saves->hub->options->state_folder, *name = saves->requests[0].value.text;
    saves->succeeded = is_saving(saves)
                           ? state_file_save(folder, name, saves->archive, &saves->problem)
                           : state_file_load(folder, name, saves->archive, &saves->problem);
}

static void end(struct saves *saves, bool succeeded)
{
    const struct command *request = &saves->requests[0];
    if (succeeded)
        hub_done(saves->hub, &request->peer, command_rows[request->id].address);
    else
        hub_fail(saves->hub, &request->peer, command_rows[request->id].address,
                 saves->problem.text);
    archive_empty(saves->archive);
    memmove(saves->requests, saves->requests + 1, --saves->count * sizeof *saves->requests);
    if (saves->count)
        begin(saves);
}

static void ask_engine(struct saves *saves, enum command_id id)
{
    if (!ring_push(saves->hub->commands, &(struct command){.id = id, .parcel = saves->archive}))
        end(saves, problem_set(&saves->problem, "commands are coming too fast; try again"));
}

static void begin(struct saves *saves)
{
    if (is_saving(saves))
        ask_engine(saves, COMMAND_CAPTURE);
    else
        worker_submit(saves->worker, &saves->job);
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
        worker_submit(saves->worker, &saves->job);
    else
        end(saves, true);
}

void saves_request(struct saves *saves, const struct command *command)
{
    if (saves->count == SAVES_WAITING_MAX) {
        hub_fail(saves->hub, &command->peer, command_rows[command->id].address,
                 "too many saves and loads are waiting; wait for /done");
        return;
    }
    saves->requests[saves->count++] = *command;
    if (saves->count == 1)
        begin(saves);
}

bool saves_init(struct saves *saves, struct hub *hub, int wake)
{
    saves->job = (struct job){use_disk, leave_disk};
    saves->hub = hub;
    saves->worker = worker_new("state", wake);
    saves->archive = archive_new();
    return saves->worker && saves->archive;
}

void saves_clear(struct saves *saves)
{
    worker_free(saves->worker);
    archive_free(saves->archive);
}
