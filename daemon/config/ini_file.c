#include "config/ini_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/typeset.h"

enum { SECTION_LINE_BYTES_MAX = 49, FIRST_ENTRIES = 64, ENTRIES_MAX = 1 << 15 };

static bool is_comment(const char *line)
{
    return !*line || *line == '#' || *line == ';';
}

/* Folds and trims the first `length` bytes of a text, which are fewer than INI_WORD_SIZE. */
static void copy_word(char word[INI_WORD_SIZE], const char *text, size_t length)
{
    char typed[INI_WORD_SIZE];
    snprintf(typed, sizeof typed, "%.*s", (int)length, text);
    typeset_fold(word, INI_WORD_SIZE, text_trim(typed));
}

static bool parse_section(char *line, struct ini_entry *entry, struct error *error)
{
    const size_t length = strcspn(line, "]");
    if (!line[length] || length > SECTION_LINE_BYTES_MAX ||
        !is_comment(text_trim(line + length + 1)))
        return error_set(error,
                         "\"%.80s\" is not a section; write [terrain] or [pool NAME] alone on "
                         "its line, with a name of up to 32 letters",
                         line);
    copy_word(entry->section, line + 1, length - 1);
    *entry->key = '\0';
    entry->value = strchr(line, '\0');
    return true;
}

static bool parse_setting(char *line, struct ini_entry *entry, struct error *error)
{
    const size_t length = strcspn(line, "=:");
    if (!length || !line[length] || length >= INI_WORD_SIZE)
        return error_set(error,
                         "\"%.80s\" is not a setting; write KEY = VALUE, or start a comment with #",
                         line);
    copy_word(entry->key, line, length);
    entry->value = text_trim(line + length + 1);
    return true;
}

bool ini_entries_append(struct ini_entries *entries, const struct ini_entry *entry,
                        struct error *error)
{
    if (entries->count == ENTRIES_MAX)
        return error_set(error, "a config holds at most %d keys and sections", ENTRIES_MAX);
    if (entries->count == entries->room) {
        entries->room = entries->room ? 2 * entries->room : FIRST_ENTRIES;
        struct ini_entry *grown = realloc(entries->list, (size_t)entries->room * sizeof *grown);
        if (!grown)
            return error_set(error, "out of memory");
        entries->list = grown;
    }
    entries->list[entries->count++] = *entry;
    return true;
}

bool ini_file_parse(struct text_file *file, struct ini_entries *entries, struct error *error)
{
    struct ini_entry entry = {0}; /* its section holds from line to line */
    *entries = (struct ini_entries){0};
    if (!text_file_check(file, error)) {
        file->line_number = 1;
        return false;
    }
    for (char *line; (line = text_file_line(file));) {
        if (is_comment(line))
            continue;
        entry.line = file->line_number;
        const bool good =
            *line == '[' ? parse_section(line, &entry, error) : parse_setting(line, &entry, error);
        if (!good || !ini_entries_append(entries, &entry, error))
            return false;
    }
    return true;
}

static bool starts_comment(const char *value, const char *at, enum ini_comments comments)
{
    if (*at != '#' && *at != ';')
        return false;
    /* Among colours a comment's # needs a blank, so that a mistyped one is refused. */
    if (comments == COMMENT_UNLESS_COLOUR)
        return *at == ';' || strchr(" \t#", at[1]);
    return comments == COMMENT_ANYWHERE || at == value || at[-1] == ' ' || at[-1] == '\t';
}

const char *ini_file_value(char *value, enum ini_comments comments, struct error *error)
{
    const char *closing = typeset_open_quote(&value);
    if (!closing) {
        char *end = value;
        while (*end && !starts_comment(value, end, comments))
            end++;
        *end = '\0';
        return text_trim(value);
    }
    for (char *end = value; (end = strstr(end, closing)); end++) {
        const char *rest = end + strlen(closing);
        rest += blanks_length(rest);
        if (is_comment(rest)) {
            *end = '\0';
            return value;
        }
    }
    error_set(error, "the quote before \"%.80s\" is not closed; end the value with %s", value,
              closing);
    return NULL;
}
