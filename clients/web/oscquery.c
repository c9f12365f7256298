#include "web/oscquery.h"

#include <arpa/inet.h>
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "schema/address.h"
#include "schema/sent.h"
#include "schema/text_forms.h"

static const char *const core_attributes[] = {"FULL_PATH", "CONTENTS", "TYPE"};
static const char *const optional_attributes[] = {
    "ACCESS",   "VALUE",     "RANGE",         "DESCRIPTION",   "TAGS",       "UNIT",
    "CLIPMODE", "OVERLOADS", "EXTENDED_TYPE", "DEFAULT_VALUE", "UNIT_SYMBOL"};
static const char *const other_extensions[] = {"HTML", "LISTEN", "PATH_CHANGED", "SUBSCRIBE"};

/* The proposal's names for our units. It has none for the rest, such as bars and chunks. */
static const struct {
    const char *symbol, *name;
} units[] = {
    {"m", "distance.m"}, {"degrees", "angle.degree"}, {"dB", "gain.db"},   {"s", "time.second"},
    {"ms", "time.ms"},   {"Hz", "time.hz"},           {"BPM", "time.bpm"}, {"m/s", "speed.m/s"},
};

struct builder {
    const struct daemon_state *state;
    enum access_level level;
    const char *path; /* only what lies under it is built; "" for the root */
    json_t *root;
};

/* A float as it would be typed: 0.1, not 0.100000001. */
static json_t *number_of(char type, double number)
{
    char text[DECIMAL_SIZE];
    if (type == 'i')
        return json_integer((json_int_t)number);
    decimal_of_float((float)number, text);
    return json_real(strtod(text, NULL));
}

static json_t *span_of(char type, double min, double max)
{
    return json_pack("{soso}", "MIN", number_of(type, min), "MAX", number_of(type, max));
}

static json_t *words_of(const char *list)
{
    json_t *words = json_array();
    const char *word;
    for (size_t length; (length = list_next(&list, " ", &word));)
        json_array_append_new(words, json_stringn(word, length));
    return words;
}

static json_t *choices_of(const struct parameter *parameter)
{
    json_t *names = json_array();
    char name[NAME_SIZE];
    for (int i = 0; parameter_choice_name(parameter, i, name); i++)
        json_array_append_new(names, json_string(name));
    return names;
}

static json_t *node_new(const char *path, size_t length)
{
    return json_pack("{ss%si}", "FULL_PATH", path, length, "ACCESS", OSCQUERY_ACCESS_NONE);
}

/* The child of that name, which is made if need be. `path` leads to the end of the name. */
static json_t *child_of(json_t *node, const char *path, const char *name, size_t name_length)
{
    if (!json_object_get(node, "CONTENTS"))
        json_object_set_new(node, "CONTENTS", json_object());
    json_t *contents = json_object_get(node, "CONTENTS");
    char key[ADDRESS_SIZE];
    snprintf(key, sizeof key, "%.*s", (int)name_length, name);
    if (!json_object_get(contents, key))
        json_object_set_new(contents, key, node_new(path, (size_t)(name - path) + name_length));
    return json_object_get(contents, key);
}

/* Makes a method, with its value if it has one. NULL if it is not asked for. */
static json_t *add_method(struct builder *builder, const char *address, int access,
                          const char *help, const char *tags)
{
    if (!address_is_under(address, builder->path))
        return NULL;
    if (!builder->root)
        builder->root =
            *builder->path ? node_new(address, strlen(builder->path)) : node_new("/", 1);
    json_t *node = builder->root;
    const char *rest = address + strlen(builder->path), *name;
    for (size_t length; (length = list_next(&rest, "/", &name));)
        node = child_of(node, address, name, length);
    json_object_set_new(node, "ACCESS", json_integer(access));
    json_object_set_new(node, "DESCRIPTION", json_string(help));
    json_object_set_new(node, "TAGS", words_of(tags));

    const json_t *kept = json_object_get(builder->state->values, address);
    if (kept)
        json_object_set_new(node, "VALUE", json_array());
    for (size_t i = 0; i < json_array_size(kept); i++) {
        json_t *value = json_array_get(kept, i);
        json_array_append_new(json_object_get(node, "VALUE"),
                              json_is_real(value) ? number_of('f', json_real_value(value))
                                                  : json_incref(value));
    }
    return node;
}

static void set_single(json_t *node, const char *attribute, json_t *value)
{
    json_object_set_new(node, attribute, json_pack("[o]", value));
}

static void describe_unit(json_t *node, const char *symbol)
{
    if (*symbol)
        set_single(node, "UNIT_SYMBOL", json_string(symbol));
    for (int i = 0; i < COUNT_OF(units); i++)
        if (strcmp(symbol, units[i].symbol) == 0)
            set_single(node, "UNIT", json_string(units[i].name));
}

static void describe_value(json_t *node, const struct parameter *parameter)
{
    static const char *const extended_types[] = {
        [TYPE_NUMBER] = "number", [TYPE_INTEGER] = "integer", [TYPE_SWITCH] = "switch",
        [TYPE_CHOICE] = "choice", [TYPE_TEXT] = "text",       [TYPE_COLOURS] = "colours",
        [TYPE_PATH] = "filepath"};
    const bool is_text = parameter_is_text(parameter) || parameter->type == TYPE_CHOICE;
    const char *type = "i";
    if (is_text)
        type = "s";
    else if (parameter->type == TYPE_NUMBER)
        type = "f";
    char name[NAME_SIZE];
    json_object_set_new(node, "TYPE", json_string(type));
    set_single(node, "EXTENDED_TYPE", json_string(extended_types[parameter->type]));
    if (parameter->type == TYPE_CHOICE) {
        parameter_choice_name(parameter, (int)parameter->initial, name);
        set_single(node, "RANGE", json_pack("{so}", "VALS", choices_of(parameter)));
        set_single(node, "DEFAULT_VALUE", json_string(name));
    } else if (is_text) {
        set_single(node, "DEFAULT_VALUE", json_string(parameter->initial_text));
    } else {
        set_single(node, "RANGE", span_of(*type, parameter->min, parameter_max(parameter)));
        set_single(node, "CLIPMODE", json_string("both"));
        set_single(node, "DEFAULT_VALUE", number_of(*type, parameter->initial));
    }
    describe_unit(node, parameter->unit);
}

static void add_parameter(struct builder *builder, const struct parameter *parameter,
                          const char *address)
{
    static const char *const tags[] = {[WHEN_LIVE] = "parameter live",
                                       [WHEN_CONFIG] = "parameter config",
                                       [WHEN_START] = "parameter start"};
    const bool writable = parameter->when == WHEN_LIVE && builder->level == ACCESS_CONTROL;
    json_t *node =
        add_method(builder, address, OSCQUERY_ACCESS_READ | (writable ? OSCQUERY_ACCESS_WRITE : 0),
                   parameter->help, tags[parameter->when]);
    if (node)
        describe_value(node, parameter);
}

/* Null where there is none: a client takes an empty object for a menu with nothing on it. */
static json_t *range_of_argument(const struct builder *builder, enum command_id id,
                                 const struct command_argument *argument)
{
    const struct members *members = &builder->state->members;
    const char type = command_argument_type(argument);
    if (type != 's')
        return span_of(type, argument->min, argument->max);
    if (id != COMMAND_SCENE_LOAD || members->counts[SCOPE_SCENE] == 0)
        return json_null();
    json_t *scenes = json_array();
    for (int i = 0; i < members->counts[SCOPE_SCENE]; i++)
        json_array_append_new(scenes, json_string(members->names[SCOPE_SCENE][i]));
    return json_pack("{so}", "VALS", scenes);
}

/* A command with its first `count` arguments. The type N is how OSCQuery marks a button. */
static json_t *signature_of(const struct builder *builder, enum command_id id, int count)
{
    if (count == 0)
        return json_pack("{ss}", "TYPE", "N");
    char types[COMMAND_ARGUMENTS_MAX + 1] = "";
    json_t *names = json_array(), *ranges = json_array();
    for (int i = 0; i < count; i++) {
        const struct command_argument *argument = &command_rows[id].arguments[i];
        types[i] = command_argument_type(argument);
        json_array_append_new(names, json_string(argument->name));
        json_array_append_new(ranges, range_of_argument(builder, id, argument));
    }
    return json_pack("{sssoso}", "TYPE", types, "EXTENDED_TYPE", names, "RANGE", ranges);
}

static void add_command(struct builder *builder, enum command_id id, const char *address)
{
    const struct command_row *row = &command_rows[id];
    const bool asks = command_only_asks(id), allowed = asks || builder->level == ACCESS_CONTROL;
    json_t *node =
        add_method(builder, address, allowed ? OSCQUERY_ACCESS_WRITE : OSCQUERY_ACCESS_NONE,
                   row->help, asks ? "command request" : "command");
    if (!node)
        return;
    int count = 0;
    while (row->arguments[count].kind && !row->arguments[count].optional)
        count++;
    json_t *signature = signature_of(builder, id, count);
    json_object_update(node, signature);
    json_decref(signature);
    if (row->arguments[count].kind)
        json_object_set_new(node, "OVERLOADS", json_array());
    while (row->arguments[count++].kind)
        json_array_append_new(json_object_get(node, "OVERLOADS"), signature_of(builder, id, count));
}

static void add_sent(struct builder *builder, const struct sent_row *row, const char *address)
{
    static const char *const kinds[] = {
        [KIND_STREAM] = "stream", [KIND_EVENT] = "event", [KIND_REPLY] = "reply"};
    json_t *node = add_method(builder, address,
                              row->kind == KIND_REPLY ? OSCQUERY_ACCESS_NONE : OSCQUERY_ACCESS_READ,
                              row->help, kinds[row->kind]);
    if (!node)
        return;
    char types[ARGUMENTS_MAX + 1] = "";
    json_t *words = words_of(row->names), *names = json_array(), *ranges = json_array();
    size_t count = 0;
    for (const char *type = row->types; *type; type++) {
        if (*type == '*') {
            json_array_append_new(json_object_get(node, "TAGS"), json_string("list"));
            continue;
        }
        json_array_append(names, json_array_get(words, MIN(count, json_array_size(words) - 1)));
        json_array_append_new(ranges, span_of(*type, row->min, row->max));
        assert(count < ARGUMENTS_MAX);
        types[count++] = *type;
    }
    json_object_set_new(node, "TYPE", json_string(types));
    json_object_set_new(node, "EXTENDED_TYPE", names);
    if (row->min != row->max)
        json_object_set(node, "RANGE", ranges);
    json_decref(ranges);
    json_decref(words);
}

static void add_member(struct builder *builder, enum scope scope, const char *name)
{
    char address[ADDRESS_SIZE];
    for (int i = 0; i < parameter_count; i++)
        if (parameters[i].scope == scope) {
            address_of_member(parameters[i].address, name, address);
            add_parameter(builder, &parameters[i], address);
        }
    for (int id = 0; id < COMMAND_ROW_COUNT; id++)
        if (command_rows[id].scope == scope) {
            address_of_member(command_rows[id].address, name, address);
            add_command(builder, id, address);
        }
    for (int id = 0; id < SENT_COUNT; id++)
        if (sent_rows[id].scope == scope) {
            address_of_member(sent_rows[id].address, name, address);
            add_sent(builder, &sent_rows[id], address);
        }
}

json_t *oscquery_node(const struct daemon_state *state, enum access_level level, const char *path)
{
    char bare[ADDRESS_SIZE];
    size_t length = strlen(path);
    if (length && path[length - 1] == '/')
        length--;
    if (length >= sizeof bare)
        return NULL;
    snprintf(bare, sizeof bare, "%.*s", (int)length, path);
    struct builder builder = {.state = state, .level = level, .path = bare};
    add_member(&builder, SCOPE_WORLD, "");
    for (int scope = SCOPE_WORLD + 1; scope < SCOPE_COUNT; scope++)
        for (int i = 0; i < state->members.counts[scope]; i++)
            add_member(&builder, scope, state->members.names[scope][i]);
    return builder.root;
}

static bool is_among(const char *name, const char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

bool oscquery_has_attribute(const char *name)
{
    return is_among(name, core_attributes, COUNT_OF(core_attributes)) ||
           is_among(name, optional_attributes, COUNT_OF(optional_attributes));
}

json_t *oscquery_host_info(const struct daemon_state *state, const char *name)
{
    const struct peer *daemon = &state->subscription.peer;
    json_t *extensions = json_object();
    for (int i = 0; i < COUNT_OF(optional_attributes); i++)
        json_object_set_new(extensions, optional_attributes[i], json_true());
    for (int i = 0; i < COUNT_OF(other_extensions); i++)
        json_object_set_new(extensions, other_extensions[i], json_true());
    json_t *info = json_pack("{sssosiss}", "NAME", name, "EXTENSIONS", extensions, "OSC_PORT",
                             daemon->port, "OSC_TRANSPORT", "UDP");
    /* Without an OSC_IP, a client takes the address at which it found the bridge. */
    char host[INET6_ADDRSTRLEN];
    if (!peer_is_loopback(daemon) &&
        inet_ntop(daemon->kind == PEER_IPV6 ? AF_INET6 : AF_INET, daemon->host, host, sizeof host))
        json_object_set_new(info, "OSC_IP", json_string(host));
    return info;
}
