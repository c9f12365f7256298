#include "web/options.h"

#include <string.h>

#include "base/numbers.h"
#include "base/spelling.h"
#include "schema/parameter.h"
#include "schema/text_forms.h"

enum { DEFAULT_WEB_PORT = 7771, PORT_MAX = 65535 };

typedef bool option_reader(struct web_options *options, const char *text, struct error *error);

static bool read_daemon(struct web_options *options, const char *text, struct error *error)
{
    return host_port_parse(text, options->daemon_host, &options->daemon_port, error);
}

static bool read_port(struct web_options *options, const char *text, struct error *error)
{
    double port;
    if (!number_parse(text, &port) || port < 1 || port > PORT_MAX || port != floor(port))
        return error_set(error, "\"%.80s\" will not do; give a whole number from 1 to %d", text,
                         PORT_MAX);
    options->bound.port = (uint16_t)port;
    return true;
}

static bool read_bind(struct web_options *options, const char *text, struct error *error)
{
    const uint16_t port = options->bound.port;
    peer_parse(&options->bound, text);
    options->bound.port = port;
    return check_numeric_host(text, error);
}

static bool read_viewers(struct web_options *options, const char *text, struct error *error)
{
    return access_allow(&options->policy, ACCESS_VIEW, text, error);
}

static bool read_controllers(struct web_options *options, const char *text, struct error *error)
{
    return access_allow(&options->policy, ACCESS_CONTROL, text, error);
}

static bool read_names(struct web_options *options, const char *text, struct error *error)
{
    return access_add_names(&options->policy, text, error);
}

static bool read_three(struct web_options *options, const char *text, struct error *error)
{
    options->three_path = text;
    return *text || error_set(error, "the FILE is empty");
}

static const struct option_row {
    const char *name, *argument, *help;
    option_reader *read;
    enum web_mode mode; /* of an option that takes no argument */
} rows[] = {
    {"--daemon", "HOST:PORT", "The daemon (127.0.0.1:7770)", read_daemon},
    {"--port", "N", "The TCP port for HTTP and WebSocket (7771)", read_port},
    {"--bind", "ADDR", "The address to listen on (127.0.0.1); 0.0.0.0 or :: is all", read_bind},
    {"--allow-view", "LIST", "Hosts and networks, beyond loopback, that may watch", read_viewers},
    {"--allow-control", "LIST", "Those that may also steer: 192.168.1.0/24,fd00::/8",
     read_controllers},
    {"--host-names", "LIST", "Further names by which browsers reach this machine", read_names},
    {"--three", "FILE", "The three.js that the viewer is served", read_three},
    {"--help", NULL, "Print this (also -h)", NULL, WEB_HELP},
    {"--version", NULL, "Print the version", NULL, WEB_VERSION},
};

void web_options_print_help(FILE *out)
{
    fputs("Usage: terrasong-web [OPTION]...\n"
          "Shows the world of terrasongd in a browser, and serves OSCQuery.\n\n",
          out);
    for (int i = 0; i < COUNT_OF(rows); i++)
        fprintf(out, "  %s %-*s %s\n", rows[i].name, 20 - (int)strlen(rows[i].name),
                rows[i].argument ? rows[i].argument : "", rows[i].help);
    fputs("\nThen open http://127.0.0.1:7771/ in a browser.\n", out);
}

/* `word` is --NAME or --NAME=VALUE. */
static const struct option_row *find_row(const char *word, struct error *error)
{
    char name[ADDRESS_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    struct spelling spelling = spelling_begin(name);
    for (int i = 0; i < COUNT_OF(rows); i++) {
        if (strcmp(rows[i].name, name) == 0)
            return &rows[i];
        spelling_offer(&spelling, rows[i].name);
    }
    if (*spelling.nearest)
        error_set(error, "there is no option %s; did you mean %s?", name, spelling.nearest);
    else
        error_set(error, "there is no option \"%s\"; --help lists them", name);
    return NULL;
}

bool web_options_parse(struct web_options *options, int count, char **words, struct error *error)
{
    *options = (struct web_options){
        .daemon_host = "127.0.0.1",
        .daemon_port = (int)parameter_of_slot(PARAM_OSC_PORT)->initial,
        .bound = {.kind = PEER_IPV4, .host = {127, 0, 0, 1}, .port = DEFAULT_WEB_PORT},
        .three_path = THREE_JS};
    access_init(&options->policy);
    for (int i = 1; i < count; i++) {
        const char *equals = strchr(words[i], '=');
        const struct option_row *row =
            find_row(strcmp(words[i], "-h") == 0 ? "--help" : words[i], error);
        if (!row)
            return false;
        if (!row->read && equals)
            return error_set(error, "%s takes no value", row->name);
        if (!row->read)
            options->mode = row->mode;
        else if (!equals && i + 1 == count)
            return error_set(error, "%s needs a value: %s", row->name, row->argument);
        else if (!row->read(options, equals ? equals + 1 : words[++i], error))
            return error_locate(error, "%s", row->name);
    }
    return true;
}
