#include "web/mirror.h"

#include <string.h>

#include "base/log.h"
#include "base/utf8.h"
#include "schema/address.h"
#include "schema/network.h"
#include "schema/sent.h"
#include "schema/text_forms.h"

/* The daemon has gone when so many heartbeats are missing. */
enum { SILENT_SECONDS_MAX = 3 };

static const enum sent_id list_rows[SCOPE_COUNT] = {[SCOPE_POOL] = SENT_LIST_POOL,
                                                    [SCOPE_TARGET] = SENT_LIST_TARGET,
                                                    [SCOPE_BIOME] = SENT_LIST_BIOME,
                                                    [SCOPE_SCENE] = SENT_LIST_SCENE};

static void tell(const struct mirror *mirror, enum log_level level, const char *news)
{
    char where[PEER_TEXT_SIZE];
    peer_format(&mirror->subscription.daemon, where);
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

static void ask_for_names(struct mirror *mirror)
{
    struct message message;
    message_init(&message, command_rows[COMMAND_LIST].address);
    line_send(&mirror->listing, &message);
    mirror->list_owed = true;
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

static void take_name(void *context, const struct message *message)
{
    struct mirror *mirror = context;
    for (int scope = SCOPE_WORLD + 1; scope < SCOPE_COUNT; scope++)
        if (strcmp(message->address, sent_rows[list_rows[scope]].address) == 0)
            add_member(&mirror->members_arriving, scope, first_text(message));
    if (!is_done(message, COMMAND_LIST))
        return;
    const bool differs = mirror->opened_anew || memcmp(&mirror->members, &mirror->members_arriving,
                                                       sizeof mirror->members) != 0;
    mirror->members = mirror->members_arriving;
    mirror->members_arriving = (struct members){0};
    mirror->list_owed = mirror->opened_anew = false;
    if (differs)
        mirror->changed(mirror->context);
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

static void keep(struct mirror *mirror, const struct message *message)
{
    json_object_set_new(mirror->values, message->address, values_of(message));
    mirror->heard(mirror->context, message);
}

/* OSCQuery gives a choice by its name alone. */
static void keep_parameter(struct mirror *mirror, const struct message *message)
{
    const struct address address = address_split(message->address);
    if (!address_parameter(&address) || !message->count)
        return;
    struct message value = *message;
    value.count = 1;
    value.types[1] = '\0';
    keep(mirror, &value);
}

static void take_message(void *context, const struct message *message)
{
    struct mirror *mirror = context;
    const int id = sent_find(message->address);
    if (id < 0)
        keep_parameter(mirror, message);
    else if (sent_rows[id].kind != KIND_REPLY)
        keep(mirror, message);
    const bool opened = id == SENT_DONE && is_done(message, COMMAND_SUBSCRIBE);
    mirror->opened_anew |= opened || !mirror->present;
    if (opened || id == SENT_DAEMON_RELOADED)
        ask_for_names(mirror);
    if (!mirror->present) {
        tell(mirror, LOG_LEVEL_INFO, "answers");
        mirror->list_owed = true;
    }
    mirror->present = true;
    mirror->silent_seconds = 0;
}

static void take_subscribed(void *context, const struct packet *packet)
{
    osc_decode(packet->bytes, packet->size, take_message, NULL, context);
}

static void take_listed(void *context, const struct packet *packet)
{
    osc_decode(packet->bytes, packet->size, take_name, NULL, context);
}

/* Everything but the chunks. The parameters under /mesh have to be named. */
static void subscribe(struct mirror *mirror)
{
    struct filter filter = {0};
    struct error error;
    filter_add(&filter, "/", &error);
    for (int i = 0; i < parameter_count; i++)
        if (!filter_passes(&filter, parameters[i].address))
            filter_add(&filter, parameters[i].address, &error);
    line_subscribe(&mirror->subscription, &filter);
}

bool mirror_open(struct mirror *mirror, int watch_set, const struct peer *daemon,
                 struct error *error)
{
    mirror->values = json_object();
    if (!line_open(&mirror->subscription, watch_set, daemon, take_subscribed, mirror, error) ||
        !line_open(&mirror->listing, watch_set, daemon, take_listed, mirror, error))
        return false;
    subscribe(mirror);
    return mirror->values || error_set(error, "out of memory");
}

void mirror_close(struct mirror *mirror)
{
    line_close(&mirror->subscription);
    line_close(&mirror->listing);
    json_decref(mirror->values);
}

static void forget(struct mirror *mirror)
{
    tell(mirror, LOG_LEVEL_WARNING, "does not answer; waiting for it");
    json_object_clear(mirror->values);
    mirror->members = mirror->members_arriving = (struct members){0};
    mirror->present = mirror->list_owed = false;
    mirror->changed(mirror->context);
}

void mirror_poll(struct mirror *mirror)
{
    if (mirror->silent_seconds <= SILENT_SECONDS_MAX &&
        ++mirror->silent_seconds > SILENT_SECONDS_MAX)
        forget(mirror);
    /* A daemon that was only held up still has the subscription, and would not send its state. */
    if (mirror->silent_seconds > SILENT_SECONDS_MAX) {
        line_subscribe(&mirror->subscription, &(struct filter){0});
        subscribe(mirror);
    } else {
        line_renew(&mirror->subscription);
    }
    if (mirror->list_owed)
        ask_for_names(mirror);
}
