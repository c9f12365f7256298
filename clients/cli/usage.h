/* The tables of verbs and options. Parsing, --help, completion and the man page all read them. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/option_table.h"

enum option_id {
    OPTION_DAEMON,
    OPTION_TIMEOUT,
    OPTION_JSON,
    OPTION_CHECK,
    OPTION_COUNT,
    OPTION_SECONDS,
    OPTION_NOTE,
    OPTION_PLAIN,
    OPTION_FILTER,
    OPTION_FROM,
    OPTION_SPEED,
    OPTION_LOOP,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_ROW_COUNT,
};

enum verb_id {
    VERB_STATUS,
    VERB_GET,
    VERB_SET,
    VERB_SEND,
    VERB_LIST,
    VERB_WATCH,
    VERB_MONITOR,
    VERB_REPLAY,
    VERB_DUMP,
    VERB_COMPLETE,
    VERB_ROW_COUNT,
};

struct verb_row {
    const char *name, *words, *help;
    int fewest, most; /* words */
};

extern const struct option_table usage_options;
extern const struct verb_row verb_rows[VERB_ROW_COUNT];

struct invocation {
    int verb; /* -1 only with --help or --version */
    int count;
    char **words;                        /* those after the verb that are not options */
    const char *texts[OPTION_ROW_COUNT]; /* NULL where not given; "" for a flag */
    double numbers[OPTION_ROW_COUNT];    /* the default where not given */
};

/* `verb` is -1 for none. */
bool usage_verb_takes(int verb, enum option_id option);

/* `words` are those after the program's name, and are reordered. */
bool usage_parse(struct invocation *invocation, int count, char **words, struct error *error);
void usage_print_help(FILE *out);
