#include "control/script_player.h"

#include "base/numbers.h"
#include "control/requests.h"

#define AHEAD_SECONDS 2.0
#define LOOK_AGAIN_SECONDS 0.001

static void push_timed(void *context, const struct command *command)
{
    struct prompter *prompter = context;
    struct command timed = *command;
    timed.seconds = prompter->hub->script.lines[prompter->line_ahead].seconds;
    if (!ring_push(prompter->timed, &timed))
        hub_fail(prompter->hub, &command->peer, "",
                 "the script has too many commands at one time; spread them out");
}

static void take_line_ahead(void *context, const struct message *message)
{
    struct prompter *prompter = context;
    requests_for_engine(&prompter->hub->settings, message, push_timed, prompter);
}

static void drop_command(void *context, const struct command *command)
{
    (void)context;
    (void)command;
}

static void take_line_due(void *context, const struct message *message)
{
    struct hub *hub = context;
    if (!requests_for_engine(&hub->settings, message, drop_command, NULL))
        requests_take(hub, &(struct peer){.kind = PEER_SCRIPT}, message);
}

/* A save or load waits until the engine has obeyed all before it, and all after it wait in turn. */
static bool may_pass_next(const struct prompter *prompter, double seconds)
{
    const struct script_line *line = &prompter->hub->script.lines[prompter->line_ahead];
    if (saves_hold_commands(&prompter->hub->saves))
        return false;
    if (line->uses_state)
        return line->seconds <= seconds && ring_room(prompter->timed) == TIMED_RING_ITEMS;
    return line->seconds <= seconds + AHEAD_SECONDS;
}

static void play_due(struct prompter *prompter, double seconds)
{
    const struct script *script = &prompter->hub->script;
    while (prompter->line_due < prompter->line_ahead &&
           script->lines[prompter->line_due].seconds <= seconds)
        script_play_line(script, prompter->line_due++, take_line_due, prompter->hub);
}

double prompter_tend(struct prompter *prompter, double seconds)
{
    const struct script *script = &prompter->hub->script;
    play_due(prompter, seconds);
    while (prompter->line_ahead < script->count && may_pass_next(prompter, seconds)) {
        script_play_line(script, prompter->line_ahead, take_line_ahead, prompter);
        prompter->line_ahead++;
        play_due(prompter, seconds);
    }
    if (prompter->line_due == script->count)
        return INFINITY;
    const double due = script->lines[prompter->line_due].seconds;
    return due > seconds ? due : seconds + LOOK_AGAIN_SECONDS;
}
