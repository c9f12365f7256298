#include "cli/usage.h"

#include <limits.h>
#include <string.h>

#include "base/spelling.h"
#include "schema/network.h"

#define FOR(verb) (1u << VERB_##verb)

static const struct option_row option_rows[OPTION_ROW_COUNT] = {
    [OPTION_DAEMON] = {"--daemon", "HOST:PORT", "Where the daemon listens (127.0.0.1:7770)"},
    [OPTION_TIMEOUT] = {"--timeout", "SECONDS", "How long to wait for the daemon (2)",
                        .value = OPTION_VALUE_NUMBER, .min = 0.01, .max = 86400, .initial = 2},
    [OPTION_JSON] = {"--json", NULL, "status: print one JSON object", .verbs = FOR(STATUS)},
    [OPTION_CHECK] = {"--check", NULL, "status: exit with 1 if there is a warning",
                      .verbs = FOR(STATUS)},
    [OPTION_COUNT] = {"--count", "N", "watch: stop after so many lines", .verbs = FOR(WATCH),
                      .value = OPTION_VALUE_NUMBER, .min = 1, .max = 1e15, .initial = 1e15},
    [OPTION_SECONDS] = {"--seconds", "SECONDS", "watch, monitor: stop after so long",
                        .verbs = FOR(WATCH) | FOR(MONITOR), .value = OPTION_VALUE_NUMBER, .min = 0,
                        .max = 1e9, .initial = 1e9},
    [OPTION_NOTE] = {"--note", "TEXT", "monitor: a line that stays on screen",
                     .verbs = FOR(MONITOR)},
    [OPTION_PLAIN] = {"--plain", NULL, "monitor: print lines, as it does into a pipe",
                      .verbs = FOR(MONITOR)},
    [OPTION_FILTER] = {"--filter", "P1,P2", "replay: only addresses at or under these prefixes",
                       .verbs = FOR(REPLAY)},
    [OPTION_FROM] = {"--from", "SECONDS", "replay: start at this time in the log",
                     .verbs = FOR(REPLAY), .value = OPTION_VALUE_NUMBER, .min = 0, .max = 1e9,
                     .initial = 0},
    [OPTION_SPEED] = {"--speed", "FACTOR", "replay: 2 is twice as fast", .verbs = FOR(REPLAY),
                      .value = OPTION_VALUE_NUMBER, .min = 0.001, .max = 1e6, .initial = 1},
    [OPTION_LOOP] = {"--loop", NULL, "replay: start again at the end", .verbs = FOR(REPLAY)},
    [OPTION_HELP] = {"--help", NULL, "Print the verbs and options (also -h)", .letter = 'h'},
    [OPTION_VERSION] = {"--version", NULL, "Print the version"},
};

/* One dash starts a negative number, or is standard input. */
const struct option_table usage_options = {
    .rows = option_rows, .count = OPTION_ROW_COUNT, .dashed_words = true};

_Static_assert(VERB_ROW_COUNT <= sizeof option_rows->verbs * CHAR_BIT, "a bit for each verb");

const struct verb_row verb_rows[VERB_ROW_COUNT] = {
    [VERB_STATUS] = {"status", "", "The daemon's health, and what is wrong", .fewest = 0,
                     .most = 0},
    [VERB_GET] = {"get", "ADDRESS", "Print the bare value of a parameter or a stream", .fewest = 1,
                  .most = 1},
    [VERB_SET] = {"set", "ADDRESS VALUE", "Set a parameter, or all that a wildcard matches",
                  .fewest = 1, .most = INT_MAX},
    [VERB_SEND] = {"send", "ADDRESS [ARGUMENT...]", "Send a command, and print any reply",
                   .fewest = 1, .most = INT_MAX},
    [VERB_LIST] = {"list", "[PREFIX | WORD]", "Addresses with their values, ranges and help",
                   .fewest = 0, .most = 1},
    [VERB_WATCH] = {"watch", "[PREFIX...]", "Print what the daemon sends, in the log format",
                    .fewest = 0, .most = INT_MAX},
    [VERB_MONITOR] = {"monitor", "", "Show the world live in the terminal", .fewest = 0, .most = 0},
    [VERB_REPLAY] = {"replay", "FILE [HOST:PORT]", "Send a log in time, to the daemon or elsewhere",
                     .fewest = 1, .most = 2},
    [VERB_DUMP] = {"dump", "", "Print the running settings as a config", .fewest = 0, .most = 0},
    [VERB_COMPLETE] = {"complete", "WORD...", "For shells: what the last word may become",
                       .fewest = 1, .most = INT_MAX},
};

static int find_verb(const char *word)
{
    for (int verb = 0; verb < VERB_ROW_COUNT; verb++)
        if (strcmp(verb_rows[verb].name, word) == 0)
            return verb;
    return -1;
}

bool usage_verb_takes(int verb, enum option_id option)
{
    const unsigned verbs = option_rows[option].verbs;
    if (!verbs)
        return true;
    return verb >= 0 && (verbs & (1u << verb)) != 0;
}

static bool refuse_verb(const char *word, struct error *error)
{
    if (*word == '/')
        return error_set(error, "put get, set or send before %.160s", word);
    struct spelling spelling = spelling_begin(word);
    for (int verb = 0; verb < VERB_ROW_COUNT; verb++)
        spelling_offer(&spelling, verb_rows[verb].name);
    if (*spelling.nearest)
        return error_set(error, "there is no verb %.80s; did you mean %s?", word, spelling.nearest);
    return error_set(error, "there is no verb \"%.80s\"; `terrasong --help` lists them", word);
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

/* The first plain word is the verb. */
static bool add_word(struct invocation *invocation, char *word, struct error *error)
{
    if (invocation->verb >= 0) {
        invocation->words[invocation->count++] = word;
        return true;
    }
    if (strcmp(word, "help") == 0) {
        invocation->texts[OPTION_HELP] = "";
        return true;
    }
    invocation->verb = find_verb(word);
    return invocation->verb >= 0 || refuse_verb(word, error);
}

bool usage_parse(struct invocation *invocation, int count, char **words, struct error *error)
{
    *invocation = (struct invocation){.verb = -1, .words = words};
    for (int id = 0; id < OPTION_ROW_COUNT; id++)
        invocation->numbers[id] = option_rows[id].initial;
    struct option_scan scan = {.table = &usage_options, .count = count, .words = words};
    struct option_given given;
    for (enum option_found found; (found = option_next(&scan, &given, error)) != FOUND_END;) {
        if (found == FOUND_ERROR)
            return false;
        if (found == FOUND_OPTION) {
            invocation->texts[given.id] = given.text;
            invocation->numbers[given.id] = given.number;
        } else if (!add_word(invocation, given.text, error)) {
            return false;
        }
        if (invocation->verb == VERB_COMPLETE) /* its words are another command line */
            scan.options_ended = true;
    }
    return invocation->texts[OPTION_HELP] || invocation->texts[OPTION_VERSION] ||
           check_invocation(invocation, error);
}

void usage_print_help(FILE *out)
{
    fputs("Usage: terrasong [--daemon HOST:PORT] VERB [WORD...]\n"
          "Asks, steers and watches a running terrasongd.\n\nVerbs:\n",
          out);
    for (const struct verb_row *row = verb_rows; row < verb_rows + VERB_ROW_COUNT; row++)
        option_print_line(row->name, row->words, row->help, out);
    fputs("\nOptions:\n", out);
    option_print_help(&usage_options, out);
    fputs("\nTERRASONG_DAEMON stands in for --daemon. Try: terrasong set /terrain/speed 20\n", out);
}
