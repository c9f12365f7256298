#include "web/daemon_state.h"

#include <assert.h>
#include <string.h>

#include "base/log.h"
#include "base/utf8.h"
#include "net/received.h"
#include "schema/address.h"
#include "schema/network.h"
#include "schema/sent.h"
#include "schema/text_forms.h"

/* The daemon has gone when so many heartbeats are missing. */
enum { SILENT_MAX_S = 3 };

static void log_daemon(const struct daemon_state *state, enum log_level level, const char *news)
{
    log_print(level, "the daemon at %s %s", state->subscription.name, news);
}

static void ask_for_names(struct daemon_state *state)
{
    daemon_client_send_text(&state->listing, command_rows[COMMAND_LIST].address, NULL);
    state->list_pending = true;
}

static void ask_for_warnings(struct daemon_state *state)
{
    daemon_client_send_text(&state->listing, command_rows[COMMAND_WARNINGS].address, NULL);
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

static void handle_answer(void *context, const struct message *message)
{
    struct daemon_state *state = context;
    health_take(&state->health, message);
    for (int scope = SCOPE_WORLD + 1; scope < SCOPE_COUNT; scope++)
        if (strcmp(message->address, sent_rows[sent_list_reply(scope)].address) == 0)
            add_member(&state->members_arriving, scope, received_text(message, 0));
    if (!received_is_done(message, command_rows[COMMAND_LIST].address))
        return;
    const bool differs = state->resubscribed || memcmp(&state->members, &state->members_arriving,
                                                       sizeof state->members) != 0;
    state->members = state->members_arriving;
    state->members_arriving = (struct members){0};
    state->list_pending = state->resubscribed = false;
    if (differs)
        state->on_change(state->context);
}

static json_t *value_of(char type, const struct argument *argument)
{
    if (argument->text) {
        char text[DATAGRAM_BYTES_MAX];
        utf8_copy(text, sizeof text, argument->text);
        return json_string(text);
    }
    if (type == 'i')
        return json_integer((json_int_t)argument->number);
    return json_real(argument->number);
}

static json_t *values_of(const struct message *message)
{
    json_t *values = json_array();
    for (int i = 0; i < message->count; i++) {
        json_t *value = value_of(message->types[i], &message->arguments[i]);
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
    const bool opened =
        id == SENT_DONE && received_is_done(message, command_rows[COMMAND_SUBSCRIBE].address);
    if (opened || !state->present)
        state->resubscribed = true;
    if (opened || id == SENT_DAEMON_RELOADED)
        ask_for_names(state);
    if (!state->present) {
        log_daemon(state, LOG_LEVEL_INFO, "answers");
        ask_for_warnings(state);
        state->list_pending = true;
    }
    state->present = true;
    state->silent_s = 0;
}

static void decode_subscribed(void *context, const struct packet *packet)
{
    osc_decode(packet->bytes, packet->size, handle_message, NULL, context);
}

static void decode_listed(void *context, const struct packet *packet)
{
    osc_decode(packet->bytes, packet->size, handle_answer, NULL, context);
}

static void receive_subscribed(void *context)
{
    struct daemon_state *state = context;
    daemon_client_drain(&state->subscription, decode_subscribed, state);
}

static void receive_listed(void *context)
{
    struct daemon_state *state = context;
    daemon_client_drain(&state->listing, decode_listed, state);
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
    daemon_client_subscribe(&state->subscription, &filter);
}

bool daemon_state_open(struct daemon_state *state, int event_loop, const struct peer *daemon,
                       struct error *error)
{
    assert(state->on_message && state->on_change);
    state->values = json_object();
    if (!state->values)
        return error_set(error, "out of memory");
    if (!daemon_client_open(&state->subscription, daemon, error) ||
        !daemon_client_open(&state->listing, daemon, error))
        return false;
    if (!event_loop_add(event_loop, state->subscription.socket, &state->subscription_source,
                        receive_subscribed, state) ||
        !event_loop_add(event_loop, state->listing.socket, &state->listing_source, receive_listed,
                        state))
        return error_set(error, "cannot wait on another socket");
    subscribe(state);
    return true;
}

void daemon_state_close(struct daemon_state *state)
{
    daemon_client_close(&state->subscription);
    daemon_client_close(&state->listing);
    json_decref(state->values);
    health_forget(&state->health);
}

static void forget(struct daemon_state *state)
{
    log_daemon(state, LOG_LEVEL_WARNING, "does not answer; waiting for it");
    json_object_clear(state->values);
    health_forget(&state->health);
    state->members = state->members_arriving = (struct members){0};
    state->present = state->list_pending = false;
    state->on_change(state->context);
}

void daemon_state_poll(struct daemon_state *state)
{
    if (state->silent_s == SILENT_MAX_S)
        forget(state);
    if (state->silent_s <= SILENT_MAX_S)
        state->silent_s++;
    /* A daemon that was only held up still has the subscription, and would not send its state. */
    if (state->silent_s > SILENT_MAX_S) {
        daemon_client_subscribe(&state->subscription, &(struct filter){0});
        subscribe(state);
    } else {
        daemon_client_renew(&state->subscription);
    }
    if (state->list_pending)
        ask_for_names(state);
    if (state->present)
        ask_for_warnings(state);
}
