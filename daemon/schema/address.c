#include "schema/address.h"

#include <stdio.h>
#include <string.h>

#include "base/spelling.h"
#include "schema/pattern.h"
#include "schema/sent.h"
#include "schema/text_forms.h"

struct address address_split(const char *text)
{
    struct address address = {.scope = SCOPE_WORLD};
    address_fold(text, address.row);
    const char *second = strchr(address.row + 1, '/');
    const char *third = second ? strchr(second + 1, '/') : NULL;
    for (int scope = SCOPE_WORLD + 1; third && *text == '/' && scope < SCOPE_COUNT; scope++) {
        const char *word = scope_word(scope);
        if (second != address.row + 1 + strlen(word) ||
            strncmp(address.row + 1, word, strlen(word)) != 0)
            continue;
        struct address scoped = {.scope = scope};
        memcpy(scoped.name, second + 1, (size_t)(third - second - 1));
        snprintf(scoped.row, sizeof scoped.row, "/%.16s/NAME%.128s", word, third);
        return scoped;
    }
    return address;
}

const struct parameter *address_parameter(const struct address *address)
{
    for (int i = 0; i < parameter_count; i++)
        if (strcmp(parameters[i].address, address->row) == 0)
            return &parameters[i];
    return NULL;
}

int address_command(const struct address *address)
{
    for (int id = 0; id < COMMAND_ROW_COUNT; id++)
        if (strcmp(command_rows[id].address, address->row) == 0)
            return id;
    return -1;
}

int address_slot(const struct settings *settings, const char *text)
{
    const struct address address = address_split(text);
    const struct parameter *parameter = address_parameter(&address);
    if (!parameter)
        return -1;
    const int member = address.scope ? settings_find(settings, address.scope, address.name) : 0;
    return member < 0 ? -1 : parameter->slot + member;
}

void address_of_member(const char *row, const char *name, char text[ADDRESS_SIZE])
{
    const char *mark = strstr(row, "NAME");
    if (mark)
        snprintf(text, ADDRESS_SIZE, "%.*s%.*s%s", (int)(mark - row), row, NAME_SIZE, name,
                 mark + strlen("NAME"));
    else
        snprintf(text, ADDRESS_SIZE, "%s", row);
}

bool address_explain_member(const struct settings *settings, enum scope scope, const char *name,
                            struct error *error)
{
    const char *word = scope_word(scope);
    struct spelling spelling = spelling_begin(name);
    for (int member = 0; member < scope_capacity(scope); member++)
        if (settings_has(settings, scope, member))
            spelling_offer(&spelling, settings->names[scope][member]);
    if (*spelling.nearest)
        return error_set(error, "there is no %s \"%s\"; did you mean %s?", word, name,
                         spelling.nearest);
    return error_set(error, "there is no %s \"%s\"; the config needs a section [%s %s]", word, name,
                     word, name);
}

bool address_explain(const struct settings *settings, const char *text, struct error *error)
{
    const struct address address = address_split(text);
    if (pattern_has_wildcards(text))
        return error_set(error,
                         "%.160s has a wildcard, which only a message's own address may have; "
                         "name each parameter",
                         text);
    if (address.scope && (address_parameter(&address) || address_command(&address) >= 0))
        return address_explain_member(settings, address.scope, address.name, error);
    if (address_command(&address) >= 0)
        return error_set(error, "%s is a command, not a parameter", address.row);
    if (sent_find(address.row) >= 0)
        return error_set(
            error, "%s is sent by the daemon, and cannot be set or asked for; subscribe to it",
            address.row);

    struct spelling spelling = spelling_begin(address.row);
    for (int i = 0; i < parameter_count; i++)
        spelling_offer(&spelling, parameters[i].address);
    for (int id = 0; id < COMMAND_ROW_COUNT; id++)
        spelling_offer(&spelling, command_rows[id].address);
    if (!*spelling.nearest)
        return error_set(error, "there is no address %.160s; `terrasong list` shows them all",
                         text);
    char nearest[ADDRESS_SIZE];
    address_of_member(spelling.nearest, address.scope ? address.name : "NAME", nearest);
    return error_set(error, "there is no address %.160s; did you mean %s?", text, nearest);
}
