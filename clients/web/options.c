#include "web/options.h"

#include <assert.h>

#include "base/option_table.h"
#include "schema/parameter.h"

enum { DEFAULT_WEB_PORT = 7771 };

enum option_id {
    OPTION_DAEMON,
    OPTION_PORT,
    OPTION_BIND,
    OPTION_ALLOW_VIEW,
    OPTION_ALLOW_CONTROL,
    OPTION_ALLOW_ORIGIN,
    OPTION_HOST_NAMES,
    OPTION_THREE,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_ROW_COUNT,
};

static const struct option_row rows[OPTION_ROW_COUNT] = {
    [OPTION_DAEMON] = {"--daemon", "HOST:PORT", "The daemon (127.0.0.1:7770)"},
    [OPTION_PORT] = {"--port", "N", "The TCP port for HTTP and WebSocket (7771)",
                     .value = OPTION_VALUE_INTEGER, .min = 1, .max = UINT16_MAX},
    [OPTION_BIND] = {"--bind", "ADDR",
                     "The address to listen on (127.0.0.1); 0.0.0.0 or :: is all"},
    [OPTION_ALLOW_VIEW] = {"--allow-view", "LIST",
                           "Hosts and networks, beyond loopback, that may watch"},
    [OPTION_ALLOW_CONTROL] = {"--allow-control", "LIST",
                              "Those that may also steer: 192.168.1.0/24,fd00::/8"},
    [OPTION_ALLOW_ORIGIN] = {"--allow-origin", "LIST",
                             "Sites whose pages are let in: " ORIGIN_EXAMPLE},
    [OPTION_HOST_NAMES] = {"--host-names", "LIST",
                           "Further names by which browsers reach this machine"},
    [OPTION_THREE] = {"--three", "FILE", "The three.js that the viewer is served"},
    [OPTION_HELP] = {"--help", NULL, "Print this (also -h)", .letter = 'h'},
    [OPTION_VERSION] = {"--version", NULL, "Print the version"},
};

static const struct option_table table = {.rows = rows, .count = OPTION_ROW_COUNT};

void web_options_print_help(FILE *out)
{
    fputs("Usage: terrasong-web [OPTION]...\n"
          "Shows the world of terrasongd in a browser, and serves OSCQuery.\n\n",
          out);
    option_print_help(&table, out);
    fputs("\nThen open http://127.0.0.1:7771/ in a browser.\n", out);
}

static bool read_bind(struct web_options *options, const char *text, struct error *error)
{
    const uint16_t port = options->bound.port;
    peer_parse(&options->bound, text);
    options->bound.port = port;
    return check_numeric_host(text, error);
}

static bool apply(struct web_options *options, const struct option_given *given,
                  struct error *error)
{
    switch (given->id) {
    case OPTION_DAEMON:
        return host_port_parse(given->text, options->daemon_host, &options->daemon_port, error);
    case OPTION_PORT:
        options->bound.port = (uint16_t)given->number;
        return true;
    case OPTION_BIND:
        return read_bind(options, given->text, error);
    case OPTION_ALLOW_VIEW:
        return access_allow(&options->policy, ACCESS_VIEW, given->text, error);
    case OPTION_ALLOW_CONTROL:
        return access_allow(&options->policy, ACCESS_CONTROL, given->text, error);
    case OPTION_ALLOW_ORIGIN:
        return access_add_origins(&options->policy, given->text, error);
    case OPTION_HOST_NAMES:
        return access_add_names(&options->policy, given->text, error);
    case OPTION_THREE:
        options->three_path = given->text;
        return *given->text || error_set(error, "the FILE is empty");
    case OPTION_HELP:
        options->mode = WEB_HELP;
        return true;
    default:
        assert(given->id == OPTION_VERSION);
        options->mode = WEB_VERSION;
        return true;
    }
}

bool web_options_parse(struct web_options *options, int count, char **words, struct error *error)
{
    *options = (struct web_options){
        .daemon_host = "127.0.0.1",
        .daemon_port = (int)parameter_of_slot(PARAM_OSC_PORT)->initial,
        .bound = {.kind = PEER_IPV4, .host = {127, 0, 0, 1}, .port = DEFAULT_WEB_PORT},
        .three_path = THREE_JS};
    access_init(&options->policy);
    struct option_scan scan = {.table = &table, .count = count, .words = words};
    struct option_given given;
    for (enum option_found found; (found = option_next(&scan, &given, error)) != FOUND_END;) {
        if (found == FOUND_ERROR)
            return false;
        if (found == FOUND_WORD)
            return error_set(error, "there is no option \"%.80s\"; --help lists them", given.text);
        if (!apply(options, &given, error))
            return error_locate(error, "%s", rows[given.id].name);
    }
    return true;
}
