/* Writes a page of the reference: a template, with a list from the tables in place of each line
 * that reads @NAME@. */
#include <string.h>

#include "base/log.h"
#include "base/numbers.h"
#include "cli/row_text.h"
#include "cli/usage.h"
#include "config/options.h"
#include "markup.h"

static void name_section(const struct parameter *row, char section[ADDRESS_SIZE])
{
    snprintf(section, ADDRESS_SIZE, "[%.*s%s]", (int)strcspn(row->address + 1, "/"),
             row->address + 1, row->scope == SCOPE_WORLD ? "" : " NAME");
}

static bool is_in_section(const struct parameter *row, const char *section)
{
    char own[ADDRESS_SIZE];
    name_section(row, own);
    return strcmp(own, section) == 0;
}

static void print_parameter(enum markup markup, const struct parameter *row, const char *term)
{
    static const char *const whens[] = {
        [WHEN_LIVE] = "", [WHEN_CONFIG] = ". Config only", [WHEN_START] = ". At start only"};
    char range[ROW_TEXT_SIZE], initial[ROW_TEXT_SIZE], help[2 * ROW_TEXT_SIZE];
    row_text_range(row, range);
    row_text_default(row, initial);
    snprintf(help, sizeof help, "%s%s%s", row->help,
             row->type == TYPE_INTEGER ? ". A whole number" : "", whens[row->when]);
    markup_item(markup, (struct item){term, range, initial, help});
}

static void list_sections(enum markup markup, int by_key)
{
    const struct parameter *const end = parameters + parameter_count;
    for (const struct parameter *first = parameters; first < end; first++) {
        char section[ADDRESS_SIZE];
        name_section(first, section);
        const struct parameter *row = parameters;
        while (!is_in_section(row, section))
            row++;
        if (row != first)
            continue;
        markup_heading(markup, section);
        markup_list(markup,
                    (struct item){by_key ? "Key" : "Address", "Takes", "Default", "Meaning"});
        for (; row < end; row++)
            if (is_in_section(row, section))
                print_parameter(markup, row,
                                by_key ? strrchr(row->address, '/') + 1 : row->address);
    }
}

static void list_parameters(enum markup markup, int when)
{
    markup_list(markup, (struct item){"Address", "Takes", "Default", "Meaning"});
    for (const struct parameter *row = parameters; row < parameters + parameter_count; row++)
        if ((int)row->when == when)
            print_parameter(markup, row, row->address);
}

static void list_commands(enum markup markup, int unused)
{
    (void)unused;
    markup_list(markup, (struct item){"Address", "Arguments", NULL, "Effect"});
    for (int id = 0; id < COMMAND_ROW_COUNT; id++) {
        char arguments[ROW_TEXT_SIZE];
        row_text_arguments(&command_rows[id], arguments);
        markup_item(markup, (struct item){command_rows[id].address, arguments, NULL,
                                          command_rows[id].help});
    }
}

static void list_sent(enum markup markup, int kind)
{
    markup_list(markup, (struct item){"Address", "Types and values", NULL, "Meaning"});
    for (const struct sent_row *row = sent_rows; row < sent_rows + SENT_COUNT; row++) {
        char values[ROW_TEXT_SIZE];
        row_text_values(row, values);
        if ((int)row->kind == kind)
            markup_item(markup, (struct item){row->address, values, NULL, row->help});
    }
}

static void list_verbs(enum markup markup, int unused)
{
    (void)unused;
    markup_list(markup, (struct item){"Verb", "Words", NULL, "Effect"});
    for (const struct verb_row *row = verb_rows; row < verb_rows + VERB_ROW_COUNT; row++)
        markup_item(markup, (struct item){row->name, row->words, NULL, row->help});
}

static void list_options(enum markup markup, int of_daemon)
{
    const struct option_table *table = of_daemon ? &daemon_options : &usage_options;
    markup_list(markup, (struct item){"Option", "Argument", NULL, "Meaning"});
    for (const struct option_row *row = table->rows; row < table->rows + table->count; row++)
        markup_item(markup,
                    (struct item){row->name, row->argument ? row->argument : "", NULL, row->help});
}

static const struct list {
    const char *mark;
    void (*print)(enum markup markup, int which);
    int which;
} lists[] = {
    {"@SECTIONS@\n", list_sections, false},      {"@KEYS@\n", list_sections, true},
    {"@LIVE@\n", list_parameters, WHEN_LIVE},    {"@COMMANDS@\n", list_commands},
    {"@STREAMS@\n", list_sent, KIND_STREAM},     {"@EVENTS@\n", list_sent, KIND_EVENT},
    {"@REPLIES@\n", list_sent, KIND_REPLY},      {"@VERBS@\n", list_verbs},
    {"@CLIENT_OPTIONS@\n", list_options, false}, {"@DAEMON_OPTIONS@\n", list_options, true},
};

int main(int count, char **words)
{
    if (count != 2 || (strcmp(words[1], "markdown") != 0 && strcmp(words[1], "man") != 0)) {
        log_print(LOG_LEVEL_ERROR, "usage: make_reference markdown|man < TEMPLATE");
        return EXIT_BAD_USAGE;
    }
    const enum markup markup = strcmp(words[1], "man") == 0 ? MARKUP_MAN : MARKUP_MARKDOWN;
    char line[CONFIG_TEXT_SIZE];
    while (fgets(line, sizeof line, stdin)) {
        const struct list *list = lists;
        while (list < lists + COUNT_OF(lists) && strcmp(list->mark, line) != 0)
            list++;
        if (list < lists + COUNT_OF(lists))
            list->print(markup, list->which);
        else
            fputs(line, stdout);
    }
    return fflush(stdout) != 0 || ferror(stdout) ? EXIT_FAILED : EXIT_DONE;
}
