#include "schema/filter.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/spelling.h"
#include "schema/address.h"
#include "schema/parameter.h"
#include "schema/sent.h"
#include "schema/text_forms.h"

bool address_is_under(const char *address, const char *prefix)
{
    const size_t length = strlen(prefix);
    return strncmp(address, prefix, length) == 0 && (!address[length] || address[length] == '/');
}

static bool add_prefix(struct filter *filter, const char *word, size_t length, struct error *error)
{
    bool plain = word[0] == '/' && length < PREFIX_SIZE;
    for (size_t i = 0; plain && i < length; i++)
        plain = isalnum((unsigned char)word[i]) || strchr("/_-", word[i]);
    if (!plain)
        return error_set(error,
                         "\"%.*s\" is not an address prefix; write whole words with no "
                         "wildcards, as in /beat or /audio/band, in under %d letters",
                         length < 80 ? (int)length : 80, word, PREFIX_SIZE);
    if (filter->count == FILTER_PREFIXES_MAX)
        return error_set(error, "a filter holds at most %d prefixes", FILTER_PREFIXES_MAX);
    char *prefix = filter->prefixes[filter->count++];
    memset(prefix, 0, PREFIX_SIZE);
    while (length && word[length - 1] == '/')
        length--;
    for (size_t i = 0; i < length; i++)
        prefix[i] = (char)tolower((unsigned char)word[i]);
    return true;
}

bool filter_add(struct filter *filter, const char *list, struct error *error)
{
    const char *word;
    for (size_t length; (length = list_next(&list, ", \t", &word));)
        if (!add_prefix(filter, word, length, error))
            return false;
    return true;
}

bool filter_passes(const struct filter *filter, const char *address)
{
    const bool must_be_named = address_is_under(address, "/mesh");
    for (int i = 0; i < filter->count; i++)
        if (address_is_under(address, filter->prefixes[i]) &&
            (filter->prefixes[i][0] || !must_be_named))
            return true;
    return filter->count == 0 && !must_be_named;
}

/* A row's address, for the member that a prefix names, if it names one. */
static void address_for_prefix(const char *row, const char *prefix, char address[ADDRESS_SIZE])
{
    char name[NAME_SIZE] = "NAME";
    const char *second = *prefix ? strchr(prefix + 1, '/') : NULL;
    if (second)
        snprintf(name, sizeof name, "%.*s", (int)strcspn(second + 1, "/"), second + 1);
    address_of_member(row, name, address);
}

bool filter_passes_row(const struct filter *filter, const char *row)
{
    for (int i = 0; strstr(row, "NAME") && i < filter->count; i++) {
        char address[ADDRESS_SIZE];
        address_for_prefix(row, filter->prefixes[i], address);
        if (address_is_under(address, filter->prefixes[i]))
            return true;
    }
    return filter_passes(filter, row);
}

bool filter_same(const struct filter *a, const struct filter *b)
{
    return a->count == b->count &&
           memcmp(a->prefixes, b->prefixes, (size_t)a->count * PREFIX_SIZE) == 0;
}

bool check_filter(const char *text, struct error *error)
{
    struct filter filter = {0};
    return filter_add(&filter, text, error);
}

/* The rows of all three tables, one after another; NULL past the last. */
static const char *row_address(int row)
{
    if (row < SENT_COUNT)
        return sent_rows[row].address;
    row -= SENT_COUNT;
    if (row < COMMAND_ROW_COUNT)
        return command_rows[row].address;
    row -= COMMAND_ROW_COUNT;
    return row < parameter_count ? parameters[row].address : NULL;
}

bool filter_knows_prefix(const char *prefix, struct error *error)
{
    char address[ADDRESS_SIZE];
    struct spelling spelling = spelling_begin(prefix);
    for (int row = 0; row_address(row); row++) {
        address_for_prefix(row_address(row), prefix, address);
        if (strlen(prefix) <= 1 || address_is_under(address, prefix))
            return true;
        for (char *end = address + strlen(address); end > address; end = strrchr(address, '/')) {
            *end = '\0';
            spelling_offer(&spelling, address);
        }
    }
    if (*spelling.nearest)
        return error_set(error, "no address is at or under %s; did you mean %s?", prefix,
                         spelling.nearest);
    return error_set(error, "no address is at or under %s; `terrasong list` shows them all",
                     prefix);
}
