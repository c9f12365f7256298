#include "jack/port_list.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text_file.h"

#define PHYSICAL_PATTERN "physical"

enum { COMMAS_IN_A_NAME_MAX = 8 };

static bool fits_wildcards(const char *text, const char *name)
{
    char escaped[2 * CONFIG_TEXT_SIZE], *end = escaped;
    for (; *text; text++) {
        if (*text == '[' || *text == '\\')
            *end++ = '\\';
        *end++ = *text;
    }
    *end = '\0';
    return fnmatch(escaped, name, 0) == 0;
}

static bool fits_text(const struct port_item *item, const char *name)
{
    switch (item->reading) {
    case READ_AS_NAME:
        return strcmp(item->text, name) == 0;
    case READ_AS_WILDCARDS:
        return fits_wildcards(item->text, name);
    case READ_AS_PATTERN:
        return fnmatch(item->text, name, 0) == 0;
    case READ_AS_PHYSICAL:
        return strcmp(item->text, PHYSICAL_PATTERN) == 0;
    default:
        return false;
    }
}

bool port_item_matches(const struct port_item *item, const struct port_choice *choice,
                       const char *name)
{
    const jack_port_t *port = fits_text(item, name) ? jack_port_by_name(choice->jack, name) : NULL;
    if (!port || jack_port_is_mine(choice->jack, port))
        return false;
    return item->reading != READ_AS_PHYSICAL || (jack_port_flags(port) & JackPortIsPhysical);
}

bool port_item_is_plain_name(const struct port_item *item)
{
    return *item->text && !strpbrk(item->text, "*?[") && strcmp(item->text, PHYSICAL_PATTERN) != 0;
}

static bool find_reading(struct port_item *item, const struct port_choice *choice)
{
    for (item->reading = READ_AS_NAME; item->reading < READ_AS_ABSENT; item->reading++)
        for (const char **name = choice->names; *name; name++)
            if (port_item_matches(item, choice, *name))
                return true;
    return false;
}

/* Of a list whose items are each quoted, the config's reader has taken only the outermost quotes.
 */
static char *without_quotes(char *text)
{
    static const char *const quotes[] = {"\"", "'", "“", "”", "„", "‘", "’"};
    for (int i = 0; i < COUNT_OF(quotes); i++) {
        const size_t size = strlen(quotes[i]);
        if (strncmp(text, quotes[i], size) == 0)
            text += size;
        const size_t length = strlen(text);
        if (length >= size && strcmp(text + length - size, quotes[i]) == 0)
            text[length - size] = '\0';
    }
    return text;
}

/* Takes the text from `start`, past so many commas, up to the next. True if it matches a port. */
static bool try_item(const char *list, int start, int commas, const struct port_choice *choice,
                     struct port_item *item)
{
    char copy[CONFIG_TEXT_SIZE];
    const char *end = strchrnul(list + start, ',');
    for (; commas > 0 && *end; commas--)
        end = strchrnul(end + 1, ',');
    item->start = start;
    item->length = (int)(end - list) - start;
    snprintf(copy, sizeof copy, "%.*s", item->length, list + start);
    char *text = text_trim(copy);
    snprintf(item->text, sizeof item->text, "%s", text);
    if (find_reading(item, choice))
        return true;
    snprintf(item->text, sizeof item->text, "%s", without_quotes(text));
    return find_reading(item, choice);
}

static int start_after(const char *list, const struct port_item *item)
{
    const int end = item->start + item->length;
    return end + (int)strspn(list + end, ", \t");
}

/* Every port's name has a colon. */
static bool is_only_a_beginning(const struct port_item *item)
{
    return port_item_is_plain_name(item) && !strchr(item->text, ':');
}

bool port_list_next(const char *list, const struct port_choice *choice, struct port_item *item)
{
    const int start = start_after(list, item);
    if (!list[start])
        return false;
    for (int commas = COMMAS_IN_A_NAME_MAX; commas >= 0; commas--)
        if (try_item(list, start, commas, choice, item))
            return true;
    /* The name of a device that is away is still one item. */
    for (int commas = 1; commas <= COMMAS_IN_A_NAME_MAX && is_only_a_beginning(item); commas++) {
        struct port_item next;
        if (!list[start_after(list, item)] ||
            try_item(list, start_after(list, item), 0, choice, &next))
            break;
        try_item(list, start, commas, choice, item);
    }
    return true;
}
