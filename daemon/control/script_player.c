#include "control/script_player.h"

#include "base/numbers.h"
#include "control/requests.h"

#define AHEAD_S 2.0
#define LOOK_AGAIN_S 0.001

static void push_timed(void *context, const struct command *command)
{
    struct script_player *script_player = context;
    struct command timed = *command;
    timed.seconds = script_player->server->script.lines[script_player->line_ahead].seconds;
    if (!ring_push(script_player->timed, &timed))
        replies_fail(&script_player->server->replies, &command->peer, "",
                     "the script has too many commands at one time; spread them out");
}

static void take_line_ahead(void *context, const struct message *message)
{
    struct script_player *script_player = context;
    requests_for_engine(&script_player->server->settings, message, push_timed, script_player);
}

static void drop_command(void *context, const struct command *command)
{
    (void)context;
    (void)command;
}

static void take_line_due(void *context, const struct message *message)
{
    struct server *server = context;
    if (!requests_for_engine(&server->settings, message, drop_command, NULL))
        requests_take(server, &(struct peer){.kind = PEER_SCRIPT}, message);
}

/* A save or load waits until the engine has handled all before it, and all after it wait in turn.
 */
static bool may_pass_next(const struct script_player *script_player, double seconds)
{
    const struct script_line *line =
        &script_player->server->script.lines[script_player->line_ahead];
    if (state_store_hold_commands(&script_player->server->state_store))
        return false;
    if (line->uses_state)
        return line->seconds <= seconds && ring_count(script_player->timed) == 0;
    return line->seconds <= seconds + AHEAD_S;
}

static void play_due(struct script_player *script_player, double seconds)
{
    const struct script *script = &script_player->server->script;
    while (script_player->line_due < script_player->line_ahead &&
           script->lines[script_player->line_due].seconds <= seconds)
        script_play_line(script, script_player->line_due++, take_line_due, script_player->server);
}

double script_player_poll(struct script_player *script_player, double seconds)
{
    const struct script *script = &script_player->server->script;
    play_due(script_player, seconds);
    while (script_player->line_ahead < script->count && may_pass_next(script_player, seconds)) {
        script_play_line(script, script_player->line_ahead, take_line_ahead, script_player);
        script_player->line_ahead++;
        play_due(script_player, seconds);
    }
    if (script_player->line_due == script->count)
        return INFINITY;
    const double due = script->lines[script_player->line_due].seconds;
    return due > seconds ? due : seconds + LOOK_AGAIN_S;
}
