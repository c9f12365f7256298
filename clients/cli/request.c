/* terrasong get, set and send. Each is checked against the tables before the daemon is asked. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/log.h"
#include "base/monotonic.h"
#include "base/spelling.h"
#include "cli/connect.h"
#include "cli/printing.h"
#include "cli/verbs.h"
#include "net/log_line.h"
#include "net/received.h"
#include "schema/address.h"
#include "schema/pattern.h"
#include "schema/sent.h"
#include "schema/text_forms.h"
#include "schema/validator.h"

/* The daemon keeps a /get behind what its sender sent before, so its answer ends an exchange. */
#define FENCE_ADDRESS "/osc/port"
/* After so long without a word, no more replies are coming. */
#define QUIET_S 0.3
#define SLOW_COMMAND_S 600

struct exchange {
    struct daemon_client client;
    double timeout_s;
    const char *address; /* of what was sent */
    const char *awaited; /* the address of the last reply; NULL for /done */
    bool prints_replies, refused;
    char value[LOG_LINE_SIZE];
    struct error *error;
};

static bool exchange_open(struct exchange *exchange, const struct invocation *invocation)
{
    exchange->timeout_s = invocation->numbers[OPTION_TIMEOUT];
    return connect_and_ping(&exchange->client, invocation, exchange->error);
}

static bool read_reply(void *context, const struct message *message)
{
    struct exchange *exchange = context;
    const int id = sent_find(message->address);
    char line[LOG_LINE_SIZE];
    exchange->refused = received_is_fail(message, exchange->address, exchange->error);
    if (exchange->awaited && strcasecmp(message->address, exchange->awaited) == 0) {
        format_values(message, exchange->value, sizeof exchange->value);
        return true;
    }
    if (exchange->refused || received_is_done(message, exchange->address))
        return true;
    if (exchange->prints_replies && id != SENT_PONG && log_line_format(line, 0, message))
        fputs(strchr(line, '/'), stdout);
    return false;
}

static bool await_reply(struct exchange *exchange)
{
    struct daemon_client *client = &exchange->client;
    if (!daemon_client_read(client, exchange->timeout_s, read_reply, exchange))
        return connect_explain_silence(client, exchange->error);
    return !exchange->refused;
}

static bool await_value(struct exchange *exchange, const char *address)
{
    exchange->awaited = address;
    daemon_client_send_text(&exchange->client, "/get", address);
    return await_reply(exchange);
}

/* A reload takes as long as its pools do, so this waits for as long as the daemon lives. */
static bool await_done(struct exchange *exchange)
{
    for (int second = 0; second < SLOW_COMMAND_S; second++) {
        if (daemon_client_read(&exchange->client, 1, read_reply, exchange))
            return !exchange->refused;
        if (daemon_client_is_silent(&exchange->client))
            break;
        daemon_client_send_text(&exchange->client, "/ping", NULL);
    }
    return connect_explain_silence(&exchange->client, exchange->error);
}

/* For replies that end in no /done: they are over when the daemon falls quiet. */
static bool await_quiet(struct exchange *exchange, bool needs_reply)
{
    struct daemon_client *client = &exchange->client;
    const double before = client->received_s, end = monotonic_seconds() + exchange->timeout_s;
    for (;;) {
        const double last = client->received_s;
        if (daemon_client_read(client, QUIET_S, read_reply, exchange))
            return !exchange->refused;
        if (client->received_s != last)
            continue;
        const bool answered = last != before;
        if (answered || !needs_reply)
            return true;
        if (monotonic_seconds() >= end)
            return connect_explain_silence(client, exchange->error);
    }
}

/* Which names exist is for the daemon to say; here any will do. */
static void assume_name_exists(struct settings *settings, const char *text)
{
    const struct address address = address_split(text);
    if (address.scope)
        snprintf(settings->names[address.scope][0], NAME_SIZE, "%.*s", NAME_SIZE - 1, address.name);
}

/* `command->id` is COMMAND_SET for a parameter or a pattern. */
static bool check_message(const struct message *message, struct command *command,
                          struct error *error)
{
    *command = (struct command){.id = COMMAND_SET};
    if (message_bytes(message) > DATAGRAM_BYTES_MAX)
        return error_set(error, "the message is too long; at most %d bytes fit",
                         DATAGRAM_BYTES_MAX);
    if (pattern_has_wildcards(message->address))
        return true;
    struct settings *settings = calloc(1, sizeof *settings);
    if (!settings)
        return error_set(error, "out of memory");
    assume_name_exists(settings, received_text(message, 0));
    assume_name_exists(settings, message->address);
    if (!settings_has(settings, SCOPE_SCENE, 0)) /* The argument may be a scene's bare name. */
        name_parse(received_text(message, 0), settings->names[SCOPE_SCENE][0], error);
    const enum verdict verdict = validate_written(settings, message, command, error);
    free(settings);
    if (verdict == VERDICT_IGNORED)
        error_set(error, "%s ignores a 0, as from a button let go; leave it out", message->address);
    return verdict == VERDICT_ACCEPTED;
}

/* The first slash may be left out. */
static bool read_address(const char *word, size_t length, char address[ADDRESS_SIZE],
                         struct error *error)
{
    if (length >= ADDRESS_SIZE - 1)
        return error_set(error, "\"%.40s...\" is too long for an address", word);
    snprintf(address, ADDRESS_SIZE, "%s%.*s", *word == '/' ? "" : "/", (int)length, word);
    return true;
}

static bool get_stream(struct exchange *exchange, const char *address)
{
    struct filter filter = {0};
    filter_add(&filter, address, exchange->error);
    exchange->address = "/subscribe";
    exchange->awaited = address;
    daemon_client_subscribe(&exchange->client, &filter);
    const bool done = await_reply(exchange);
    if (!done && !exchange->refused)
        error_set(exchange->error, "%s is not being sent; `terrasong status` may say why", address);
    return done;
}

static bool suggest_stream(const char *address, struct error *error)
{
    const struct address split = address_split(address);
    const int id = sent_find(split.row);
    if (id >= 0 && sent_rows[id].kind == KIND_EVENT)
        return error_set(error, "%s is an event; wait for one with: terrasong watch --count 1 %s",
                         split.row, split.row);
    struct spelling spelling = spelling_begin(split.row);
    for (int i = 0; i < parameter_count; i++)
        spelling_offer(&spelling, parameters[i].address);
    for (int i = 0; i < SENT_COUNT; i++)
        if (sent_rows[i].kind == KIND_STREAM)
            spelling_offer(&spelling, sent_rows[i].address);
    if (id < 0 && address_command(&split) < 0 && sent_find(spelling.nearest) >= 0)
        error_set(error, "there is no address %s; did you mean %s?", address, spelling.nearest);
    return false;
}

bool verb_get(const struct invocation *invocation, struct error *error)
{
    struct exchange exchange = {.address = "/get", .error = error};
    struct message message;
    struct command command;
    char address[ADDRESS_SIZE];
    if (!read_address(*invocation->words, strlen(*invocation->words), address, error))
        return false;
    const int id = sent_find(address_split(address).row);
    const bool is_stream = id >= 0 && sent_rows[id].kind == KIND_STREAM;
    message_init(&message, "/get");
    message_add_text(&message, address);
    if (!is_stream && !check_message(&message, &command, error))
        return suggest_stream(address, error);
    if (!exchange_open(&exchange, invocation))
        return false;
    char folded[ADDRESS_SIZE];
    address_fold(address, folded);
    const bool done = is_stream ? get_stream(&exchange, folded) : await_value(&exchange, address);
    daemon_client_close(&exchange.client);
    if (done)
        print_line("%s", exchange.value);
    return done;
}

static void warn_if_clamped(const char *address, const char *asked, const char *taken)
{
    const struct address split = address_split(address);
    const struct parameter *parameter = address_parameter(&split);
    struct error error;
    float number;
    if (parameter && !validate_text(parameter, asked, REFUSE_OUT_OF_RANGE, &number, &error))
        log_print(LOG_LEVEL_WARNING, "%s is now %s, the nearest to %s that it can be", address,
                  taken, asked);
}

bool verb_set(const struct invocation *invocation, struct error *error)
{
    /* ADDRESS VALUE, or as the config and --set have it: ADDRESS=VALUE and ADDRESS = VALUE. */
    const char *first = invocation->words[0], *equals = strchr(first, '=');
    const int start =
        !equals && invocation->count > 2 && strcmp(invocation->words[1], "=") == 0 ? 2 : 1;
    char address[ADDRESS_SIZE], value[CONFIG_TEXT_SIZE];
    size_t used = (size_t)snprintf(value, sizeof value, "%s", equals ? equals + 1 : "");
    for (int i = start; i < invocation->count && used < sizeof value; i++)
        used += (size_t)snprintf(value + used, sizeof value - used, "%s%s", used ? " " : "",
                                 invocation->words[i]);
    if (!read_address(first, strcspn(first, "="), address, error))
        return false;

    const struct address split = address_split(address);
    if (address_command(&split) >= 0)
        return error_set(error, "%s is a command; use: terrasong send %s", address, address);
    struct exchange exchange = {.address = address, .error = error};
    struct message message;
    struct command command;
    message_init(&message, address);
    if (equals || invocation->count > 1)
        message_add_text(&message, value);
    if (!check_message(&message, &command, error) || !exchange_open(&exchange, invocation))
        return false;
    daemon_client_send(&exchange.client, &message);
    const bool is_pattern = pattern_has_wildcards(address);
    const bool done = await_value(&exchange, is_pattern ? FENCE_ADDRESS : address);
    daemon_client_close(&exchange.client);
    if (done && !is_pattern)
        warn_if_clamped(address, value, exchange.value);
    return done;
}

/* As oscsend takes them: a word of types, then a value for each. */
static bool add_typed(struct message *message, int count, char **words, struct error *error)
{
    if (count < 2 || strlen(words[0]) != (size_t)count - 1 ||
        strspn(words[0], "ihfdsS") != (size_t)count - 1)
        return false;
    for (int i = 1; i < count; i++)
        if (!log_line_add_argument(message, words[0][i - 1], words[i], error))
            return false;
    return true;
}

/* The daemon reads text as whatever the address needs, all but a button's number. */
static void add_untyped(struct message *message, int count, char **words)
{
    const struct address address = address_split(message->address);
    const int id = address_command(&address);
    const bool is_button = id >= 0 && !command_rows[id].arguments[0].kind;
    for (int i = 0; i < count; i++) {
        double number;
        if (is_button && number_parse(words[i], &number))
            message_add_float(message, number);
        else
            message_add_text(message, words[i]);
    }
}

static bool await_outcome(struct exchange *exchange, const struct command *command)
{
    const bool answered_elsewhere = command->peer.port != 0;
    if (command->id == COMMAND_SET || answered_elsewhere)
        return await_value(exchange, FENCE_ADDRESS);
    if (command_uses_state(command->id))
        return await_done(exchange);
    switch (command->id) {
    case COMMAND_STATUS:
    case COMMAND_LIST:
    case COMMAND_RELOAD:
    case COMMAND_BIRD_LOOK:
        return await_done(exchange);
    case COMMAND_QUIT:
        return await_quiet(exchange, false);
    case COMMAND_PING:
        exchange->awaited = "/pong";
        if (!await_reply(exchange))
            return false;
        print_line("/pong s \"%s\"", exchange->value);
        return true;
    case COMMAND_GET:
        return await_quiet(exchange, true);
    default:
        return command_rows[command->id].handler == HANDLER_SURVEY
                   ? await_quiet(exchange, true)
                   : await_value(exchange, FENCE_ADDRESS);
    }
}

bool verb_send(const struct invocation *invocation, struct error *error)
{
    const int count = invocation->count - 1;
    char address[ADDRESS_SIZE], **words = invocation->words + 1;
    struct exchange exchange = {.address = address, .prints_replies = true, .error = error};
    struct message message;
    struct command command;
    if (count > ARGUMENTS_MAX)
        return error_set(error, "a message holds at most %d arguments", ARGUMENTS_MAX);
    if (!read_address(*invocation->words, strlen(*invocation->words), address, error))
        return false;
    message_init(&message, address);
    if (!add_typed(&message, count, words, error) || !check_message(&message, &command, error)) {
        message_init(&message, address);
        add_untyped(&message, count, words);
        if (!check_message(&message, &command, error))
            return false;
    }
    if (!exchange_open(&exchange, invocation))
        return false;
    daemon_client_send(&exchange.client, &message);
    const bool done = await_outcome(&exchange, &command);
    daemon_client_close(&exchange.client);
    return done;
}
