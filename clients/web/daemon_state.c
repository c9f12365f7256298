#include "web/daemon_state.h"

#include <string.h>

#include "base/log.h"
#include "base/utf8.h"
#include "schema/address.h"
#include "schema/network.h"
#include "schema/sent.h"
#include "schema/text_forms.h"

/* The daemon has gone when so many heartbeats are missing. */
enum { SILENT_MAX_S = 3 };

static void log_daemon(const struct daemon_state *state, enum log_level level, const char *news)
{
    char where[PEER_TEXT_SIZE];
    peer_format(&state->subscription.daemon, where);
    log_print(level, "the daemon at %s %s", where, news);
}

static const char *first_text(const struct message *message)
{
    return message->count && message->arguments[0].text ? message->arguments[0].text : "";
}

static bool is_done(const struct message *message, enum command_id command)
{
    return strcmp(message->address, sent_rows[SENT_DONE].address) == 0 &&
           strcmp(first_text(message), command_rows[command].address) == 0;
}

static void ask_for_names(struct daemon_state *state)
{
    struct message message;
    message_init(&message, command_rows[COMMAND_LIST].address);
    line_send(&state->listing, &message);
    state->list_pending = true;
}

static void add_member(struct members *members, int scope, const char *text)
{
    char name[NAME_SIZE] = "";
    struct error error;
    if (members->counts[scope] == MEMBERS_MAX || !name_parse(text, name, &error))
        return;
    for (int i = 0; i < members->counts[scope]; i++)
        if (strcmp(members->names[scope][i], name) == 0)
            return;
    memcpy(members->names[scope][members->counts[scope]++], name, NAME_SIZE);
}

static void handle_name(void *context, const struct message *message)
{
    struct daemon_state *state = context;
    for (int scope = SCOPE_WORLD + 1; scope < SCOPE_COUNT; scope++)
        if (strcmp(message->address, sent_rows[sent_list_reply(scope)].address) == 0)
            add_member(&state->members_arriving, scope, first_text(message));
    if (!is_done(message, COMMAND_LIST))
        return;
    const bool differs = state->resubscribed || memcmp(&state->members, &state->members_arriving,
                                                       sizeof state->members) != 0;
    state->members = state->members_arriving;
    state->members_arriving = (struct members){0};
    state->list_pending = state->resubscribed = false;
    if (differs)
        state->on_change(state->context);
}

static json_t *values_of(const struct message *message)
{
    json_t *values = json_array();
    for (int i = 0; i < message->count; i++) {
        const struct argument *argument = &message->arguments[i];
        char text[DATAGRAM_BYTES_MAX];
        if (argument->text)
            utf8_copy(text, sizeof text, argument->text);
        json_t *value = argument->text             ? json_string(text)
                        : message->types[i] == 'i' ? json_integer((json_int_t)argument->number)
                                                   : json_real(argument->number);
        json_array_append_new(values, value ? value : json_null());
    }
    return values;
}

static void keep(struct daemon_state *state, const struct message *message)
{
    json_object_set_new(state->values, message->address, values_of(message));
    state->on_message(state->context, message);
}

/* OSCQuery gives a choice by its name alone. */
static void keep_parameter(struct daemon_state *state, const struct message *message)
{
    const struct address address = address_split(message->address);
    if (!address_parameter(&address) || !message->count)
        return;
    struct message value = *message;
    value.count = 1;
    value.types[1] = '\0';
    keep(state, &value);
}

static void handle_message(void *context, const struct message *message)
{
    struct daemon_state *state = context;
    const int id = sent_find(message->address);
    if (id < 0)
        keep_parameter(state, message);
    else if (sent_rows[id].kind != KIND_REPLY)
        keep(state, message);
    const bool opened = id == SENT_DONE && is_done(message, COMMAND_SUBSCRIBE);
    state->resubscribed |= opened || !state->present;
    if (opened || id == SENT_DAEMON_RELOADED)
        ask_for_names(state);
    if (!state->present) {
        log_daemon(state, LOG_LEVEL_INFO, "answers");
        state->list_pending = true;
    }
    state->present = true;
    state->silent_s = 0;
}

static void take_subscribed(void *context, const struct packet *packet)
{
    osc_decode(packet->bytes, packet->size, handle_message, NULL, context);
}

static void take_listed(void *context, const struct packet *packet)
{
    osc_decode(packet->bytes, packet->size, handle_name, NULL, context);
}

/* Everything but the chunks. The parameters under /mesh have to be named. */
static void subscribe(struct daemon_state *state)
{
    struct filter filter = {0};
    struct error error;
    filter_add(&filter, "/", &error);
    for (int i = 0; i < parameter_count; i++)
        if (!filter_passes(&filter, parameters[i].address))
            filter_add(&filter, parameters[i].address, &error);
    line_subscribe(&state->subscription, &filter);
}

bool daemon_state_open(struct daemon_state *state, int event_loop, const struct peer *daemon,
                       struct error *error)
{
    state->values = json_object();
    if (!line_open(&state->subscription, event_loop, daemon, take_subscribed, state, error) ||
        !line_open(&state->listing, event_loop, daemon, take_listed, state, error))
        return false;
    subscribe(state);
    return state->values || error_set(error, "out of memory");
}

void daemon_state_close(struct daemon_state *state)
{
    line_close(&state->subscription);
    line_close(&state->listing);
    json_decref(state->values);
}

static void forget(struct daemon_state *state)
{
    log_daemon(state, LOG_LEVEL_WARNING, "does not answer; waiting for it");
    json_object_clear(state->values);
    state->members = state->members_arriving = (struct members){0};
    state->present = state->list_pending = false;
    state->on_change(state->context);
}

void daemon_state_poll(struct daemon_state *state)
{
    if (state->silent_s <= SILENT_MAX_S && ++state->silent_s > SILENT_MAX_S)
        forget(state);
    /* A daemon that was only held up still has the subscription, and would not send its state. */
    if (state->silent_s > SILENT_MAX_S) {
        line_subscribe(&state->subscription, &(struct filter){0});
        subscribe(state);
    } else {
        line_renew(&state->subscription);
    }
    if (state->list_pending)
        ask_for_names(state);
}
