#include "cli/usage.h"

#include <limits.h>
#include <string.h>

#include "base/spelling.h"
#include "schema/network.h"
#include "schema/text_forms.h"

#define FOR(verb) (1u << VERB_##verb)

const struct client_option option_rows[OPTION_ROW_COUNT] = {
    [OPTION_DAEMON] = {"--daemon", "HOST:PORT", "Where the daemon listens (127.0.0.1:7770)"},
    [OPTION_TIMEOUT] = {"--timeout", "SECONDS", "How long to wait for the daemon (2)", 0, 0.01,
                        86400, 2},
    [OPTION_JSON] = {"--json", NULL, "status: print one JSON object", FOR(STATUS)},
    [OPTION_COUNT] = {"--count", "N", "watch: stop after so many lines", FOR(WATCH), 1, 1e15, 1e15},
    [OPTION_SECONDS] = {"--seconds", "SECONDS", "watch, monitor: stop after so long",
                        FOR(WATCH) | FOR(MONITOR), 0, 1e9, 1e9},
    [OPTION_NOTE] = {"--note", "TEXT", "monitor: a line that stays on screen", FOR(MONITOR)},
    [OPTION_PLAIN] = {"--plain", NULL, "monitor: print lines, as it does into a pipe",
                      FOR(MONITOR)},
    [OPTION_FILTER] = {"--filter", "P1,P2", "replay: only addresses at or under these prefixes",
                       FOR(REPLAY)},
    [OPTION_FROM] = {"--from", "SECONDS", "replay: start at this time in the log", FOR(REPLAY), 0,
                     1e9, 0},
    [OPTION_SPEED] = {"--speed", "FACTOR", "replay: 2 is twice as fast", FOR(REPLAY), 0.001, 1e6,
                      1},
    [OPTION_LOOP] = {"--loop", NULL, "replay: start again at the end", FOR(REPLAY)},
    [OPTION_HELP] = {"--help", NULL, "Print the verbs and options (also -h)"},
    [OPTION_VERSION] = {"--version", NULL, "Print the version"},
};

const struct verb_row verb_rows[VERB_ROW_COUNT] = {
    [VERB_STATUS] = {"status", "", "The daemon's health, and what is wrong", 0, 0},
    [VERB_GET] = {"get", "ADDRESS", "Print the bare value of a parameter or a stream", 1, 1},
    [VERB_SET] = {"set", "ADDRESS VALUE", "Set a parameter, or all that a wildcard matches", 1,
                  INT_MAX},
    [VERB_SEND] = {"send", "ADDRESS [ARGUMENT...]", "Send a command, and print any reply", 1,
                   INT_MAX},
    [VERB_LIST] = {"list", "[PREFIX | WORD]", "Addresses with their values, ranges and help", 0, 1},
    [VERB_WATCH] = {"watch", "[PREFIX...]", "Print what the daemon sends, in the log format", 0,
                    INT_MAX},
    [VERB_MONITOR] = {"monitor", "", "Show the world live in the terminal", 0, 0},
    [VERB_REPLAY] = {"replay", "FILE [HOST:PORT]", "Send a log in time, to the daemon or elsewhere",
                     1, 2},
    [VERB_COMPLETE] = {"complete", "WORD...", "For shells: what the last word may become", 1,
                       INT_MAX},
};

int usage_find_verb(const char *word)
{
    for (int verb = 0; verb < VERB_ROW_COUNT; verb++)
        if (strcmp(verb_rows[verb].name, word) == 0)
            return verb;
    return -1;
}

int usage_find_option(const char *word)
{
    const size_t length = strcspn(word, "=");
    for (int id = 0; id < OPTION_ROW_COUNT; id++)
        if (strlen(option_rows[id].name) == length &&
            strncmp(option_rows[id].name, word, length) == 0)
            return id;
    return strcmp(word, "-h") == 0 ? OPTION_HELP : -1;
}

bool usage_verb_takes(int verb, enum option_id option)
{
    return !option_rows[option].verbs || (verb >= 0 && option_rows[option].verbs >> verb & 1);
}

static bool refuse_word(const char *word, bool is_option, struct error *error)
{
    const char *kind = is_option ? "option" : "verb";
    struct spelling spelling = spelling_begin(word);
    for (int i = 0; i < (is_option ? OPTION_ROW_COUNT : VERB_ROW_COUNT); i++)
        spelling_offer(&spelling, is_option ? option_rows[i].name : verb_rows[i].name);
    if (*word == '/')
        return error_set(error, "put get, set or send before %.160s", word);
    if (*spelling.nearest)
        return error_set(error, "there is no %s %.80s; did you mean %s?", kind, word,
                         spelling.nearest);
    return error_set(error, "there is no %s \"%.80s\"; `terrasong --help` lists them", kind, word);
}

/* Takes the option at `*at`, and steps on to its value if that is the next word. */
static bool take_option(struct invocation *invocation, char **words, int count, int *at,
                        struct error *error)
{
    const int id = usage_find_option(words[*at]);
    if (id < 0)
        return refuse_word(words[*at], true, error);
    const struct client_option *row = &option_rows[id];
    const char *equals = strchr(words[*at], '=');
    if (equals && !row->argument)
        return error_set(error, "%s takes no value", row->name);
    if (!equals && row->argument && *at + 1 == count)
        return error_set(error, "%s needs %s after it", row->name, row->argument);
    const char *text = equals ? equals + 1 : row->argument ? words[++*at] : "";
    double *number = &invocation->numbers[id];
    invocation->texts[id] = text;
    if (row->max == 0 || (number_parse(text, number) && *number >= row->min && *number <= row->max))
        return true;
    return error_set(error, "%s: \"%.80s\" will not do; give a number from %.10g to %.10g",
                     row->name, text, row->min, row->max);
}

static bool check_endpoint(const char *text, struct error *error)
{
    char host[HOST_SIZE];
    int port;
    return !text || host_port_parse(text, host, &port, error);
}

static bool check_invocation(const struct invocation *invocation, struct error *error)
{
    if (invocation->verb < 0)
        return error_set(error, "give a verb, such as status, list or monitor; "
                                "`terrasong --help` lists them");
    const struct verb_row *row = &verb_rows[invocation->verb];
    for (int id = 0; id < OPTION_ROW_COUNT; id++)
        if (invocation->texts[id] && !usage_verb_takes(invocation->verb, id))
            return error_set(error, "%s has no option %s", row->name, option_rows[id].name);
    if (invocation->count < row->fewest || invocation->count > row->most)
        return error_set(error, "too %s words; write: terrasong %s%s%s",
                         invocation->count < row->fewest ? "few" : "many", row->name,
                         *row->words ? " " : "", row->words);
    if (invocation->verb == VERB_REPLAY && invocation->count == 2)
        return check_endpoint(invocation->words[1], error);
    return check_endpoint(invocation->texts[OPTION_DAEMON], error);
}

bool usage_parse(struct invocation *invocation, int count, char **words, struct error *error)
{
    *invocation = (struct invocation){.verb = -1, .words = words};
    for (int id = 0; id < OPTION_ROW_COUNT; id++)
        invocation->numbers[id] = option_rows[id].initial;
    bool options_ended = false;
    for (int at = 0; at < count; at++) {
        /* One dash starts a negative number, or is standard input. */
        const bool is_option = strncmp(words[at], "--", 2) == 0 || strcmp(words[at], "-h") == 0;
        if (is_option && !options_ended) {
            options_ended = strcmp(words[at], "--") == 0;
            if (!options_ended && !take_option(invocation, words, count, &at, error))
                return false;
        } else if (invocation->verb >= 0) {
            words[invocation->count++] = words[at];
        } else if (strcmp(words[at], "help") == 0) {
            invocation->texts[OPTION_HELP] = "";
        } else {
            invocation->verb = usage_find_verb(words[at]);
            if (invocation->verb < 0)
                return refuse_word(words[at], false, error);
            options_ended |= invocation->verb == VERB_COMPLETE;
        }
    }
    return invocation->texts[OPTION_HELP] || invocation->texts[OPTION_VERSION] ||
           check_invocation(invocation, error);
}

static void print_entry(FILE *out, const char *name, const char *words, const char *help)
{
    enum { NAME_COLUMNS = 26 };
    fprintf(out, "  %s %-*s %s\n", name, NAME_COLUMNS - (int)strlen(name), words ? words : "",
            help);
}

void usage_print_help(FILE *out)
{
    fputs("Usage: terrasong [--daemon HOST:PORT] VERB [WORD...]\n"
          "Asks, steers and watches a running terrasongd.\n\nVerbs:\n",
          out);
    for (const struct verb_row *row = verb_rows; row < verb_rows + VERB_ROW_COUNT; row++)
        print_entry(out, row->name, row->words, row->help);
    fputs("\nOptions:\n", out);
    for (const struct client_option *row = option_rows; row < option_rows + OPTION_ROW_COUNT; row++)
        print_entry(out, row->name, row->argument, row->help);
    fputs("\nTERRASONG_DAEMON stands in for --daemon. Try: terrasong set /terrain/speed 20\n", out);
}
