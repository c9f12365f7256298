#include "config/ini_file.h"

#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/tokens.h"

/* inih splits long lines, joins indented ones, cuts values at a ; even in quotes, and says nothing
 * of an empty section. So it is fed one trimmed line at a time, without the value, and each section
 * is followed by a key of no name. */
struct feed {
    struct text_file *file;
    struct ini_entries *entries;
    int room;
    char *line, *value;
    bool owes_empty_key, awaits_entry, out_of_memory;
};

enum { SECTION_LETTERS_MAX = 49, ENTRIES_MAX = 1 << 15 };

static bool is_comment(const char *line)
{
    return !*line || *line == '#' || *line == ';';
}

/* How much of the line inih is to see; 0 for a line that it would misread. */
static size_t head_length(char *line)
{
    const size_t length = strcspn(line, *line == '[' ? "]" : "=:");
    if (!line[length] || length >= INI_WORD_SIZE - 1)
        return 0;
    if (*line != '[')
        return length ? length + 1 : 0;
    return length <= SECTION_LETTERS_MAX && is_comment(text_trim(line + length + 1)) ? length + 1
                                                                                     : 0;
}

static char *give_line(char *buffer, int size, void *stream)
{
    struct feed *feed = stream;
    if (feed->owes_empty_key) {
        feed->owes_empty_key = false;
        snprintf(buffer, (size_t)size, "=");
        return buffer;
    }
    if (feed->awaits_entry)
        return NULL;
    do
        feed->line = text_file_line(feed->file);
    while (feed->line && is_comment(feed->line));
    if (!feed->line)
        return NULL;
    const size_t length = head_length(feed->line);
    feed->awaits_entry = true;
    feed->owes_empty_key = *feed->line == '[';
    feed->value = feed->line + length;
    snprintf(buffer, (size_t)size, "%.*s", (int)length, feed->line);
    return length ? buffer : NULL;
}

static int take_entry(void *user, const char *section, const char *key, const char *value)
{
    struct feed *feed = user;
    struct ini_entries *entries = feed->entries;
    (void)value;
    if (entries->count == feed->room) {
        feed->room = feed->room ? 2 * feed->room : 64;
        struct ini_entry *grown =
            feed->room <= ENTRIES_MAX ? realloc(entries->list, feed->room * sizeof *grown) : NULL;
        feed->out_of_memory = !grown;
        if (!grown)
            return 0;
        entries->list = grown;
    }
    struct ini_entry *entry = &entries->list[entries->count++];
    *entry = (struct ini_entry){.line = feed->file->line_number, .value = text_trim(feed->value)};
    char word[INI_WORD_SIZE];
    snprintf(word, sizeof word, "%s", section);
    snprintf(entry->section, sizeof entry->section, "%s", text_trim(word));
    snprintf(word, sizeof word, "%s", key);
    snprintf(entry->key, sizeof entry->key, "%s", text_trim(word));
    feed->awaits_entry = false;
    return 1;
}

bool ini_file_parse(struct text_file *file, struct ini_entries *entries, struct error *error)
{
    struct feed feed = {.file = file, .entries = entries};
    *entries = (struct ini_entries){0};
    if (!text_file_check(file, error)) {
        file->line_number = 1;
        return false;
    }
    const int error_code = ini_parse_stream(give_line, &feed, take_entry, &feed);
    if (feed.out_of_memory || error_code < 0)
        return error_set(error, "a config holds at most %d keys and sections", ENTRIES_MAX);
    if (!feed.awaits_entry)
        return true;
    if (*feed.line == '[')
        return error_set(error,
                         "\"%.80s\" is not a section; write [terrain] or [pool NAME] alone on "
                         "its line, with a name of up to 32 letters",
                         feed.line);
    return error_set(error,
                     "\"%.80s\" is not a setting; write KEY = VALUE, or start a comment with #",
                     feed.line);
}

static bool starts_comment(const char *value, const char *at, enum ini_comments comments)
{
    if (*at != '#' && *at != ';')
        return false;
    /* A mistyped colour is to be refused, not skipped: among colours a comment's # needs a blank.
     */
    if (comments == COMMENT_UNLESS_COLOUR)
        return *at == ';' || strchr(" \t#", at[1]);
    return comments == COMMENT_ANYWHERE || at == value || at[-1] == ' ' || at[-1] == '\t';
}

const char *ini_file_value(char *value, enum ini_comments comments, struct error *error)
{
    const char *closing = token_open_quote(&value);
    if (!closing) {
        char *end = value;
        while (*end && !starts_comment(value, end, comments))
            end++;
        *end = '\0';
        return text_trim(value);
    }
    for (char *end = value; (end = strstr(end, closing)); end++) {
        const char *rest = end + strlen(closing);
        if (is_comment(rest + strspn(rest, " \t"))) {
            *end = '\0';
            return value;
        }
    }
    error_set(error, "the quote before \"%.80s\" is not closed; end the value with %s", value,
              closing);
    return NULL;
}
