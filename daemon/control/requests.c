#include "control/requests.h"

#include "control/status.h"
#include "schema/pattern.h"
#include "schema/validator.h"
#include "send/initial_sync.h"
#include "send/subscriptions.h"

/* What takes far longer than an ordinary command: wildcards, /status, /list and new subscriptions.
 */
enum {
    COSTLY_PER_SECOND = 300,
    COSTLY_AT_ONCE = 200,
    EXPLAINED_PER_SECOND = 20,
    EXPLAINED_AT_ONCE = 40
};

typedef void request_handler(struct hub *hub, const struct command *command,
                             const struct message *message);

static bool may_control(const struct hub *hub, const struct peer *peer)
{
    return peer->kind == PEER_SCRIPT || peer_is_loopback(peer) ||
           allow_list_has(&hub->may_control, peer);
}

bool requests_admit(struct hub *hub, const struct peer *peer)
{
    if (may_control(hub, peer) || allow_list_has(&hub->may_view, peer))
        return true;
    hub_note_refusal(hub, peer, "",
                     "the host is not allowed; add it to allow_control or allow_view in [osc]");
    return false;
}

static bool may_cost(struct hub *hub, const struct peer *peer, const char *address)
{
    if (peer->kind == PEER_SCRIPT ||
        allowance_take(&hub->costly, hub->post.steady_seconds, COSTLY_PER_SECOND, COSTLY_AT_ONCE))
        return true;
    hub_fail(
        hub, peer, address,
        "wildcards, /status, /list and new subscriptions are limited to 300 a second; send fewer");
    return false;
}

static void ping(struct hub *hub, const struct command *command, const struct message *message)
{
    (void)message;
    post_reply_event(&hub->post, &command->peer,
                     &(struct event){.sent = SENT_PONG, .texts = {PACKAGE_VERSION}});
}

static void forward(struct hub *hub, const struct command *command, const struct message *message)
{
    hub_forward(hub, command, message->address);
}

static void report(struct hub *hub, const struct command *command, const struct message *message)
{
    if (!may_cost(hub, &command->peer, message->address))
        return;
    (command->id == COMMAND_STATUS ? report_status : report_names)(hub, &command->peer);
    hub_done(hub, &command->peer, command_rows[command->id].address);
}

static void subscribe(struct hub *hub, const struct command *command, const struct message *message)
{
    struct filter filter = {0};
    struct problem problem;
    bool good = command->peer.kind != PEER_SCRIPT ||
                problem_set(&problem, "a script has no port to send to; use --log or a target");
    for (int i = 1; good && i < message->count; i++)
        good = filter_add(&filter, message->arguments[i].text, &problem);
    if (good && (subscriptions_renew(&hub->post, &command->peer, &filter) ||
                 !may_cost(hub, &command->peer, message->address)))
        return;
    if (good && subscriptions_add(&hub->post, &command->peer, &filter, &problem))
        opening_send(&hub->post);
    else
        hub_fail(hub, &command->peer, message->address, problem.text);
}

static void unsubscribe(struct hub *hub, const struct command *command,
                        const struct message *message)
{
    (void)message;
    subscriptions_remove(&hub->post, &command->peer);
}

static void reload(struct hub *hub, const struct command *command, const struct message *message)
{
    (void)message;
    reloads_request(&hub->reloads, &command->peer);
}

static void quit(struct hub *hub, const struct command *command, const struct message *message)
{
    if (command->peer.kind == PEER_SCRIPT || settings_integer(&hub->settings, PARAM_OSC_QUIT))
        hub->quit = true;
    else
        hub_fail(hub, &command->peer, message->address,
                 "the config has quit = off in [osc]; stop the service instead");
}

static void save_or_load(struct hub *hub, const struct command *command,
                         const struct message *message)
{
    (void)message;
    saves_request(&hub->saves, command);
}

static request_handler *const host_handlers[COMMAND_ROW_COUNT] = {
    [COMMAND_PING] = ping,
    [COMMAND_GET] = forward,
    [COMMAND_STATUS] = report,
    [COMMAND_LIST] = report,
    [COMMAND_SUBSCRIBE] = subscribe,
    [COMMAND_UNSUBSCRIBE] = unsubscribe,
    [COMMAND_RELOAD] = reload,
    [COMMAND_QUIT] = quit,
    [COMMAND_STATE_SAVE] = save_or_load,
    [COMMAND_STATE_LOAD] = save_or_load,
};

static enum command_handler handler_of(const struct command *command)
{
    return command->id == COMMAND_SET ? HANDLER_ENGINE : command_rows[command->id].handler;
}

static void refuse_viewer(struct hub *hub, const struct peer *peer, const struct message *message)
{
    hub_fail(hub, peer, message->address,
             "this host may only view; add it to allow_control in [osc]");
}

/* False if no parameter took the message. */
static bool expand_pattern(const struct settings *settings, const struct peer *peer,
                           const struct message *message, command_sink *sink, void *context,
                           struct problem *problem)
{
    int slots[SLOT_COUNT];
    struct command command = {.peer = *peer};
    const int count = validate_pattern(settings, message, slots, problem);
    for (int i = 0; i < count && validate_set(slots[i], message, &command, problem); i++)
        sink(context, &command);
    return count > 0;
}

static void push_command(void *context, const struct command *command)
{
    ring_push(context, command);
}

static void take_pattern(struct hub *hub, const struct peer *peer, const struct message *message)
{
    struct problem problem;
    struct ring *way = hub_way_to_engine(hub);
    if (!may_control(hub, peer))
        refuse_viewer(hub, peer, message);
    else if (ring_room(way) < SLOT_COUNT)
        hub_fail(hub, peer, message->address, "commands are coming too fast; send fewer");
    else if (may_cost(hub, peer, message->address) &&
             !expand_pattern(&hub->settings, peer, message, push_command, way, &problem))
        hub_fail(hub, peer, message->address, problem.text);
}

static void act(struct hub *hub, const struct command *command, const struct message *message)
{
    if (!may_control(hub, &command->peer) &&
        (command->id == COMMAND_SET || !command_only_asks(command->id)))
        refuse_viewer(hub, &command->peer, message);
    else if (handler_of(command) == HANDLER_SURVEY)
        surveys_ask(hub, command);
    else
        (handler_of(command) == HANDLER_HOST ? host_handlers[command->id] : forward)(hub, command,
                                                                                     message);
}

/* Two programs that each answered the other's answers would never stop. */
static bool is_reply(const struct message *message)
{
    const int id = sent_find(message->address);
    return id >= 0 && sent_rows[id].kind == KIND_REPLY;
}

void requests_take(struct hub *hub, const struct peer *peer, const struct message *message)
{
    if (pattern_has_wildcards(message->address)) {
        take_pattern(hub, peer, message);
        return;
    }
    struct command command = {.peer = *peer};
    struct problem problem;
    const enum verdict verdict = validate_message(&hub->settings, message, &command, &problem);
    if (verdict == VERDICT_ACCEPTED)
        act(hub, &command, message);
    if (verdict == VERDICT_ACCEPTED || verdict == VERDICT_IGNORED || is_reply(message))
        return;
    if (verdict == VERDICT_UNKNOWN && allowance_take(&hub->explained, hub->post.steady_seconds,
                                                     EXPLAINED_PER_SECOND, EXPLAINED_AT_ONCE))
        validate_explain(&hub->settings, message, &command, &problem);
    hub_fail(hub, &command.peer, message->address, problem.text);
}

bool requests_for_engine(const struct settings *settings, const struct message *message,
                         command_sink *sink, void *context)
{
    struct command command = {.peer.kind = PEER_SCRIPT};
    struct problem problem;
    if (pattern_has_wildcards(message->address))
        return expand_pattern(settings, &command.peer, message, sink, context, &problem);
    if (validate_message(settings, message, &command, &problem) != VERDICT_ACCEPTED ||
        handler_of(&command) != HANDLER_ENGINE)
        return false;
    sink(context, &command);
    return true;
}
