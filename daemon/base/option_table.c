#include "base/option_table.h"

#include <assert.h>
#include <getopt.h>
#include <string.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "base/spelling.h"

/* getopt_long reports a short form as its letter, and a long one as this plus its id. */
enum { FIRST_LONG_CODE = 256 };

enum { NAME_COLUMNS = 26 };

static int find_letter(const struct option_table *table, int letter)
{
    for (int id = 0; letter && id < table->count; id++)
        if (table->rows[id].letter == letter)
            return id;
    return -1;
}

int option_find(const struct option_table *table, const char *word)
{
    if (word[0] == '-' && strlen(word) == 2)
        return find_letter(table, word[1]);
    const size_t length = strcspn(word, "=");
    for (int id = 0; id < table->count; id++) {
        const char *name = table->rows[id].name;
        if (strlen(name) == length && strncmp(name, word, length) == 0)
            return id;
    }
    return -1;
}

bool option_read_number(const struct option_row *row, const char *text, double *number,
                        struct error *error)
{
    const bool whole = row->value == OPTION_VALUE_INTEGER;
    if (number_parse(text, number) && *number >= row->min && *number <= row->max &&
        (!whole || *number == floor(*number)))
        return true;
    return error_set(error, "\"%.80s\" will not do; give a %snumber from %.10g to %.10g%s", text,
                     whole ? "whole " : "", row->min, row->max,
                     has_comma_in_number(text) ? ", with a point and no comma" : "");
}

static bool is_option(const struct option_table *table, const char *word)
{
    if (word[0] != '-' || word[1] == '\0')
        return false;
    return word[1] == '-' || !table->dashed_words || option_find(table, word) >= 0;
}

static bool refuse_unknown(const struct option_table *table, const char *word, struct error *error)
{
    char name[ADDRESS_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    if (option_find(table, word) >= 0)
        return error_set(error, "%s takes no value", name);
    struct spelling spelling = spelling_begin(name);
    for (int id = 0; id < table->count; id++)
        spelling_offer(&spelling, table->rows[id].name);
    if (*spelling.nearest)
        return error_set(error, "there is no option %s; did you mean %s?", name, spelling.nearest);
    return error_set(error, "there is no option %s; --help lists them", name);
}

/* Shows getopt_long the next word and the one after it, and steps past those that it takes. */
static int call_getopt(struct option_scan *scan)
{
    const struct option_table *table = scan->table;
    struct option names[OPTION_ROWS_MAX + 1] = {{0}};
    char letters[2 * OPTION_ROWS_MAX + 3] = "+:";
    char *end = letters + strlen(letters);
    assert(table->count <= OPTION_ROWS_MAX);
    for (int id = 0; id < table->count; id++) {
        const struct option_row *row = &table->rows[id];
        names[id] = (struct option){.name = row->name + strlen("--"),
                                    .has_arg = row->argument ? required_argument : no_argument,
                                    .val = FIRST_LONG_CODE + id};
        if (row->letter)
            *end++ = row->letter;
        if (row->letter && row->argument)
            *end++ = ':';
    }

    const int shown = MIN(2, scan->count - scan->next);
    char program[] = "";
    char *window[4] = {program};
    memcpy(window + 1, scan->words + scan->next, (size_t)shown * sizeof *window);
    if (!scan->in_cluster)
        optind = 0; /* starts afresh */
    const int code = getopt_long(1 + shown, window, letters, names, NULL);
    scan->in_cluster = optind == 1;
    scan->next += optind - 1;
    return code;
}

static int id_of_code(const struct option_table *table, int code)
{
    return code >= FIRST_LONG_CODE ? code - FIRST_LONG_CODE : find_letter(table, code);
}

static bool take_option(struct option_scan *scan, struct option_given *given, struct error *error)
{
    const struct option_table *table = scan->table;
    char *word = scan->words[scan->next];
    if (word[1] == '-' && !table->abbreviates && option_find(table, word) < 0)
        return refuse_unknown(table, word, error);
    const int code = call_getopt(scan);
    if (code == '?')
        return refuse_unknown(table, word, error);
    if (code == ':')
        return error_set(error, "%s needs a value: %s", word,
                         table->rows[id_of_code(table, optopt)].argument);
    given->id = id_of_code(table, code);
    const struct option_row *row = &table->rows[given->id];
    given->text = row->argument ? optarg : strchr(word, '\0');
    if (row->value == OPTION_VALUE_TEXT ||
        option_read_number(row, given->text, &given->number, error))
        return true;
    return error_locate(error, "%s", row->name);
}

enum option_found option_next(struct option_scan *scan, struct option_given *given,
                              struct error *error)
{
    *given = (struct option_given){.id = -1};
    if (!scan->options_ended && scan->next < scan->count &&
        strcmp(scan->words[scan->next], "--") == 0) {
        scan->options_ended = true;
        scan->next++;
    }
    if (scan->next >= scan->count)
        return FOUND_END;
    if (scan->options_ended || !is_option(scan->table, scan->words[scan->next])) {
        given->text = scan->words[scan->next++];
        return FOUND_WORD;
    }
    return take_option(scan, given, error) ? FOUND_OPTION : FOUND_ERROR;
}

void option_print_line(const char *name, const char *argument, const char *help, FILE *out)
{
    fprintf(out, "  %s %-*s %s\n", name, NAME_COLUMNS - (int)strlen(name), argument ? argument : "",
            help);
}

void option_print_help(const struct option_table *table, FILE *out)
{
    for (const struct option_row *row = table->rows; row < table->rows + table->count; row++)
        option_print_line(row->name, row->argument, row->help, out);
}
