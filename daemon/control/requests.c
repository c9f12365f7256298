#include "control/requests.h"

#include <math.h>

#include <assert.h>

#include "control/config_queries.h"
#include "control/status.h"
#include "schema/address.h"
#include "schema/pattern.h"
#include "schema/validator.h"
#include "send/initial_sync.h"
#include "send/subscriptions.h"

#define ONLY_VIEWS "this host may only view; add it to allow_control in [osc]"

typedef void request_handler(struct server *server, const struct command *command,
                             const struct message *message);

bool requests_admit(struct server *server, const struct peer *peer)
{
    if (access_level_of(&server->access, peer) != ACCESS_NONE)
        return true;
    replies_note_refusal(&server->replies, peer, "",
                         "the host is not allowed; add it to allow_control or allow_view in [osc]");
    return false;
}

/* For wildcards, /status, /list and new subscriptions. Refuses the message if it returns false. */
static bool may_cost(struct server *server, const struct peer *peer, const char *address)
{
    struct error error;
    if (access_take_costly(&server->access, peer, server->time.steady_s))
        return true;
    error_set(
        &error,
        "wildcards, /status, /list and new subscriptions are limited to %d a second; send fewer",
        ACCESS_COSTLY_PER_SECOND);
    replies_fail(&server->replies, peer, address, error.text);
    return false;
}

static void ping(struct server *server, const struct command *command,
                 const struct message *message)
{
    (void)message;
    replies_send_event(&server->replies, &command->peer,
                       &(struct event){.sent = SENT_PONG, .texts = {PACKAGE_VERSION}});
}

static void forward(struct server *server, const struct command *command,
                    const struct message *message)
{
    struct command dated = *command;
    dated.seconds = (double)server->time.frame / server->time.rate_hz;
    server_forward(server, &dated, message->address);
}

static void report(struct server *server, const struct command *command,
                   const struct message *message)
{
    if (!may_cost(server, &command->peer, message->address))
        return;
    if (command->id == COMMAND_STATUS)
        status_reply(server, &command->peer);
    else if (command->id == COMMAND_WARNINGS)
        status_reply_warnings(server, &command->peer);
    else
        status_reply_names(server, &command->peer);
    if (command_rows[command->id].answer == ANSWER_DONE)
        replies_done(&server->replies, &command->peer, command_rows[command->id].address);
}

static bool read_filter(const struct message *message, struct filter *filter, struct error *error)
{
    for (int i = 1; i < message->count; i++)
        if (!filter_add(filter, message->arguments[i].text, error))
            return false;
    return true;
}

static void subscribe(struct server *server, const struct command *command,
                      const struct message *message)
{
    const struct peer *peer = &command->peer;
    struct filter filter = {0};
    struct error error;
    if (peer->kind == PEER_SCRIPT) {
        replies_fail(&server->replies, peer, message->address,
                     "a script has no port to send to; use --log or a target");
        return;
    }
    if (!read_filter(message, &filter, &error)) {
        replies_fail(&server->replies, peer, message->address, error.text);
        return;
    }
    if (subscriptions_renew(&server->router, peer, &filter) ||
        !may_cost(server, peer, message->address))
        return;
    if (subscriptions_add(&server->router, peer, &filter, &error))
        initial_sync_send(&server->router);
    else
        replies_fail(&server->replies, peer, message->address, error.text);
}

static void unsubscribe(struct server *server, const struct command *command,
                        const struct message *message)
{
    (void)message;
    subscriptions_remove(&server->router, &command->peer);
}

static void offset_subscription(struct server *server, const struct command *command,
                                const struct message *message)
{
    struct error error;
    if (subscriptions_set_offset(&server->router, &command->peer, (int)lround(command->numbers[0]),
                                 &error))
        replies_done(&server->replies, &command->peer, command_rows[command->id].address);
    else
        replies_fail(&server->replies, &command->peer, message->address, error.text);
}

/* There is no /done, since a client repeats its choices whenever it renews its subscription. */
static void choose_mesh(struct server *server, const struct command *command,
                        const struct message *message)
{
    struct error error;
    if (!subscriptions_choose_mesh(&server->router, command, &error))
        replies_fail(&server->replies, &command->peer, message->address, error.text);
}

static void reload(struct server *server, const struct command *command,
                   const struct message *message)
{
    (void)message;
    reloader_request(&server->reloader, &command->peer);
}

static void quit(struct server *server, const struct command *command,
                 const struct message *message)
{
    if (command->peer.kind == PEER_SCRIPT || settings_integer(&server->settings, PARAM_OSC_QUIT))
        server->quit = true;
    else
        replies_fail(&server->replies, &command->peer, message->address,
                     "the config has quit = off in [osc]; stop the service instead");
}

static void save_or_load(struct server *server, const struct command *command,
                         const struct message *message)
{
    (void)message;
    state_store_request(&server->state_store, command);
}

static void dump(struct server *server, const struct command *command,
                 const struct message *message)
{
    if (command->numbers[0] > 0 || may_cost(server, &command->peer, message->address))
        dump_reply(&server->dump, &server->reloader, command);
}

static void query_config(struct server *server, const struct command *command,
                         const struct message *message)
{
    const struct config *config = reloader_running_config(&server->reloader);
    if (command->id == COMMAND_CONFIG_GET)
        config_queries_value(&server->replies, config, command);
    else if (may_cost(server, &command->peer, message->address))
        config_queries_mods(&server->replies, config, command);
}

static void teach(struct server *server, const struct command *command,
                  const struct message *message)
{
    if (may_cost(server, &command->peer, message->address))
        learner_request(&server->learner, command);
}

static bool take_gesture(struct server *server, const struct peer *peer,
                         const struct gesture *gesture);

static void play_midi(struct server *server, const struct command *command,
                      const struct message *message)
{
    struct gesture gesture;
    (void)message;
    gesture_of_command(&gesture, command);
    take_gesture(server, &command->peer, &gesture);
}

static request_handler *const host_handlers[COMMAND_ROW_COUNT] = {
    [COMMAND_PING] = ping,
    [COMMAND_GET] = forward,
    [COMMAND_STATUS] = report,
    [COMMAND_WARNINGS] = report,
    [COMMAND_LIST] = report,
    [COMMAND_SUBSCRIBE] = subscribe,
    [COMMAND_UNSUBSCRIBE] = unsubscribe,
    [COMMAND_SUBSCRIPTION_OFFSET] = offset_subscription,
    [COMMAND_SUBSCRIPTION_MESH_RATE] = choose_mesh,
    [COMMAND_SUBSCRIPTION_MESH_VIEW] = choose_mesh,
    [COMMAND_SUBSCRIPTION_MESH_PARTS] = choose_mesh,
    [COMMAND_RELOAD] = reload,
    [COMMAND_QUIT] = quit,
    [COMMAND_BIND_LEARN] = teach,
    [COMMAND_BIND_FORGET] = teach,
    [COMMAND_BIND_LIST] = teach,
    [COMMAND_MIDI_CC] = play_midi,
    [COMMAND_MIDI_NOTE] = play_midi,
    [COMMAND_MIDI_PROGRAM] = play_midi,
    [COMMAND_MIDI_BEND] = play_midi,
    [COMMAND_STATE_SAVE] = save_or_load,
    [COMMAND_STATE_LOAD] = save_or_load,
    [COMMAND_STATE_LIST] = save_or_load,
    [COMMAND_STATE_DELETE] = save_or_load,
    [COMMAND_SCENE_SAVE] = save_or_load,
    [COMMAND_SCENE_LIST] = save_or_load,
    [COMMAND_SCENE_DELETE] = save_or_load,
    [COMMAND_MOD_ADD] = save_or_load,
    [COMMAND_MOD_REMOVE] = save_or_load,
    [COMMAND_MOD_LIST] = query_config,
    [COMMAND_CONFIG_GET] = query_config,
    [COMMAND_DUMP] = dump,
};

static enum command_handler handler_of(const struct command *command)
{
    return command->id == COMMAND_SET ? HANDLER_ENGINE : command_rows[command->id].handler;
}

static void refuse_viewer(struct server *server, const struct peer *peer,
                          const struct message *message)
{
    replies_fail(&server->replies, peer, message->address, ONLY_VIEWS);
}

/* False if no parameter took the message. */
static bool expand_pattern(const struct settings *settings, const struct peer *peer,
                           const struct message *message, command_sink *sink, void *context,
                           struct error *error)
{
    int slots[SLOT_COUNT];
    struct command command = {.peer = *peer};
    const int count = validate_pattern(settings, message, slots, error);
    for (int i = 0; i < count && validate_set(slots[i], message, &command, error); i++)
        sink(context, &command);
    return count > 0;
}

static void push_command(void *context, const struct command *command)
{
    ring_push(context, command);
}

static void take_pattern(struct server *server, const struct peer *peer,
                         const struct message *message)
{
    struct error error;
    struct ring *queue = server_command_queue(server);
    if (!access_allows(&server->access, peer, COMMAND_SET))
        refuse_viewer(server, peer, message);
    else if (ring_room(queue) < SLOT_COUNT)
        replies_fail(&server->replies, peer, message->address,
                     "commands are coming too fast; send fewer");
    else if (may_cost(server, peer, message->address) &&
             !expand_pattern(&server->settings, peer, message, push_command, queue, &error))
        replies_fail(&server->replies, peer, message->address, error.text);
}

static void act(struct server *server, const struct command *command, const struct message *message)
{
    assert(handler_of(command) != HANDLER_SERVER || host_handlers[command->id]);
    if (!access_allows(&server->access, &command->peer, command->id))
        refuse_viewer(server, &command->peer, message);
    else if (handler_of(command) == HANDLER_SURVEY)
        terrain_queries_ask(&server->terrain_queries, command);
    else if (handler_of(command) == HANDLER_SERVER)
        host_handlers[command->id](server, command, message);
    else
        forward(server, command, message);
}

/* Two programs that each answered the other's answers would never stop. */
static bool is_reply(const struct message *message)
{
    const int id = sent_find(message->address);
    return id >= 0 && sent_rows[id].kind == KIND_REPLY;
}

/* What a binding sends is taken as a message of whoever moved the control. */
struct sender {
    struct server *server;
    const struct peer *peer;
};

static void take_bound_message(void *context, const struct message *message)
{
    const struct sender *sender = context;
    requests_take(sender->server, sender->peer, message);
}

static void follow_learner(struct server *server)
{
    if (server->learner.changed)
        bindings_configure(&server->bindings, &server->settings, &server->learner.learned);
    server->learner.changed = false;
}

/* False if no binding listens to it. The gesture that is learned does nothing else. */
static bool take_gesture(struct server *server, const struct peer *peer,
                         const struct gesture *gesture)
{
    const bool may_control = access_level_of(&server->access, peer) == ACCESS_CONTROL;
    struct sender sender = {.server = server, .peer = peer};
    const struct firing firing = {.steady_s = server->time.steady_s,
                                  .is_from_network = peer->kind != PEER_SCRIPT,
                                  .sink = take_bound_message,
                                  .context = &sender};
    struct error error;
    if (may_control && gesture->source.kind != SOURCE_EVENT &&
        learner_offer(&server->learner, gesture))
        return true;
    follow_learner(server);
    if (!bindings_listen_to(&server->bindings, &gesture->source))
        return false;
    if (!may_control)
        replies_fail(&server->replies, peer, gesture->source.address, ONLY_VIEWS);
    else if (!bindings_fire(&server->bindings, gesture, &firing, &error))
        replies_fail(&server->replies, peer, gesture->source.address, error.text);
    return true;
}

/* An address of ours that names a missing member is no controller's, so no binding sends one that
 * fires another. */
static bool take_foreign(struct server *server, const struct peer *peer,
                         const struct message *message)
{
    const struct address address = address_split(message->address);
    struct gesture gesture;
    if (address_parameter(&address) || address_command(&address) >= 0)
        return false;
    gesture_of_osc(&gesture, message);
    return take_gesture(server, peer, &gesture);
}

bool requests_take_gestures(struct server *server)
{
    const struct peer local = {.kind = PEER_SCRIPT};
    const size_t midi_count = ring_count(server->midi);
    struct midi_message message;
    struct gesture gesture;
    bool any = midi_count > 0;
    for (size_t i = 0; i < midi_count && ring_pop(server->midi, &message); i++)
        if (gesture_of_midi(&gesture, &message))
            take_gesture(server, &local, &gesture);
    while (ring_pop(server->bound_events, &gesture)) {
        take_gesture(server, &local, &gesture);
        any = true;
    }
    return any;
}

void requests_take(struct server *server, const struct peer *peer, const struct message *message)
{
    if (pattern_has_wildcards(message->address)) {
        take_pattern(server, peer, message);
        return;
    }
    struct command command = {.peer = *peer};
    struct error error;
    const enum verdict verdict = validate_message(&server->settings, message, &command, &error);
    if (verdict == VERDICT_ACCEPTED)
        act(server, &command, message);
    if (verdict == VERDICT_ACCEPTED || verdict == VERDICT_IGNORED || is_reply(message))
        return;
    if (verdict == VERDICT_UNKNOWN && take_foreign(server, peer, message))
        return;
    if (verdict == VERDICT_UNKNOWN && replies_may_explain(&server->replies))
        validate_explain(&server->settings, message, &command, &error);
    replies_fail(&server->replies, &command.peer, message->address, error.text);
}

bool requests_for_engine(const struct settings *settings, const struct message *message,
                         command_sink *sink, void *context)
{
    struct command command = {.peer.kind = PEER_SCRIPT};
    struct error error;
    if (pattern_has_wildcards(message->address))
        return expand_pattern(settings, &command.peer, message, sink, context, &error);
    if (validate_message(settings, message, &command, &error) != VERDICT_ACCEPTED ||
        handler_of(&command) != HANDLER_ENGINE)
        return false;
    sink(context, &command);
    return true;
}
