#include "control/learner.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/log.h"
#include "config/binding.h"
#include "schema/text_forms.h"

/* So that a forgotten request does not take a control in the middle of a show. */
#define PATIENCE_S 60

static void write_file(struct job *job)
{
    struct learner *learner = (struct learner *)job;
    learner->saved = learned_file_save(learner->links.options->state_folder, &learner->being_saved,
                                       &learner->save_error);
}

static void save(struct learner *learner)
{
    if (!learner->unsaved || learner->saving || !learner->worker)
        return;
    learner->being_saved = learner->learned;
    learner->unsaved = false;
    learner->saving = true;
    worker_submit(learner->worker, &learner->job);
}

static void finish_writing(struct job *job)
{
    struct learner *learner = (struct learner *)job;
    learner->saving = false;
    if (!learner->saved)
        replies_fail(learner->links.replies, &learner->teacher, "/bind/learn",
                     learner->save_error.text);
    save(learner);
}

static void note_change(struct learner *learner)
{
    learner->changed = learner->unsaved = true;
    save(learner);
}

bool learner_init(struct learner *learner, struct server_links links, int wake)
{
    struct error error;
    learner->job = (struct job){write_file, finish_writing};
    learner->links = links;
    if (!learned_file_load(links.options->state_folder, &learner->learned, &error)) {
        error_set(&learner->file_fault, "%.900s; mend or remove the file, and restart", error.text);
        log_print(LOG_LEVEL_WARNING, "no learned binding is in force: %s",
                  learner->file_fault.text);
    }
    learner->worker = worker_new("bindings", wake);
    return learner->worker != NULL;
}

void learner_clear(struct learner *learner)
{
    struct worker *worker = learner->worker;
    learner->worker = NULL;
    worker_free(worker);
    if (learner->unsaved && !learned_file_save(learner->links.options->state_folder,
                                               &learner->learned, &learner->save_error))
        log_print(LOG_LEVEL_ERROR, "%s", learner->save_error.text);
}

static bool begin_learning(struct learner *learner, const struct command *command,
                           struct error *error)
{
    struct binding binding;
    *learner->awaited.action = '\0';
    if (!*command->value.text)
        return true;
    if (!binding_of_action(&binding, learner->links.settings, command->value.text, error))
        return false;
    if (learner->learned.count == LEARNED_MAX)
        return error_set(error, "at most %d bindings can be learned; forget one", LEARNED_MAX);
    memcpy(learner->awaited.action, command->value.text, LIVE_TEXT_SIZE);
    learner->awaited.picks_up = command->given > 1 && command->numbers[1] != 0;
    learner->awaits_value = binding.target_count > 0;
    learner->awaits_until_s = learner->links.time->steady_s + PATIENCE_S;
    return true;
}

/* Removes those of a control and those of an action; either may be NULL. Returns how many. */
static int remove_entries(struct learned_list *list, const struct bind_source *source,
                          const char *action)
{
    const int before = list->count;
    list->count = 0;
    for (int i = 0; i < before; i++)
        if (!(source && bind_source_matches(source, &list->entries[i].source)) &&
            !(action && strcasecmp(action, list->entries[i].action) == 0))
            list->entries[list->count++] = list->entries[i];
    return before - list->count;
}

static bool forget(struct learner *learner, const char *which, struct error *error)
{
    struct bind_source source;
    const bool is_control = bind_source_parse(which, &source, error);
    if (strcasecmp(which, "all") == 0)
        learner->learned.count = 0;
    else if (!remove_entries(&learner->learned, is_control ? &source : NULL, which))
        return error_set(error, "nothing is learned for \"%s\"; /bind/list shows what is", which);
    note_change(learner);
    return true;
}

static struct event describe(enum sent_id id, const struct learned *learned,
                             char control[ADDRESS_SIZE])
{
    bind_source_format(&learned->source, control);
    return (struct event){
        .sent = id, .texts = {control, learned->action}, .numbers = {learned->picks_up ? 1 : 0}};
}

static void send_list(struct learner *learner, const struct peer *peer)
{
    for (int i = 0; i < learner->learned.count; i++) {
        char control[ADDRESS_SIZE];
        const struct event entry = describe(SENT_BIND_ENTRY, &learner->learned.entries[i], control);
        replies_send_event(learner->links.replies, peer, &entry);
    }
}

static bool carry_out(struct learner *learner, const struct command *command, struct error *error)
{
    if (*learner->file_fault.text)
        return error_set(error, "%s", learner->file_fault.text);
    if (command->id == COMMAND_BIND_LIST) {
        send_list(learner, &command->peer);
        return true;
    }
    learner->teacher = command->peer;
    if (command->id == COMMAND_BIND_LEARN)
        return begin_learning(learner, command, error);
    return forget(learner, command->value.text, error);
}

void learner_request(struct learner *learner, const struct command *command)
{
    const struct command_row *row = &command_rows[command->id];
    struct error error;
    if (!carry_out(learner, command, &error))
        replies_fail(learner->links.replies, &command->peer, row->address, error.text);
    else if (row->answer == ANSWER_DONE)
        replies_done(learner->links.replies, &command->peer, row->address);
}

/* A release may be that of the button which asked, and a page's name has no value to give. */
static bool suits(const struct learner *learner, const struct gesture *gesture)
{
    const bool is_zero = gesture->count && gesture->values[0] == 0;
    if (!learner->awaits_value || gesture->source.kind == SOURCE_NOTE)
        return !is_zero;
    return gesture->count > 0;
}

/* Whether the control will be the same when the file is read. */
static bool reads_back(const struct bind_source *source)
{
    char text[ADDRESS_SIZE];
    struct bind_source read;
    struct error ignored;
    bind_source_format(source, text);
    return bind_source_parse(text, &read, &ignored) && bind_source_matches(&read, source);
}

bool learner_offer(struct learner *learner, const struct gesture *gesture)
{
    struct learned_list *list = &learner->learned;
    if (!*learner->awaited.action || learner->links.time->steady_s > learner->awaits_until_s ||
        !suits(learner, gesture) || !reads_back(&gesture->source))
        return false;
    remove_entries(list, &gesture->source, NULL);
    struct learned *learned = &list->entries[list->count++];
    *learned = learner->awaited;
    learned->source = gesture->source;
    *learner->awaited.action = '\0';
    char control[ADDRESS_SIZE];
    const struct event event = describe(SENT_BIND_LEARNED, learned, control);
    router_broadcast(learner->links.router, &event);
    log_print(LOG_LEVEL_INFO, "learned: %s is bound to %s", control, learned->action);
    note_change(learner);
    return true;
}
