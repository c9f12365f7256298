#include "schema/sent.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

#define ROW(of_kind, in_scope, at, of_types, with_names, ...) \
    {.kind = (of_kind),                                       \
     .scope = SCOPE_##in_scope,                               \
     .address = (at),                                         \
     .types = (of_types),                                     \
     .names = (with_names),                                   \
     __VA_ARGS__},

const struct sent_row sent_rows[SENT_COUNT] = {
#define STREAM(scope, id, address, types, names, low, high, text) \
    ROW(KIND_STREAM, scope, address, types, names, .help = (text), .min = (low), .max = (high))
#define EVENT(scope, id, address, types, names, text) \
    ROW(KIND_EVENT, scope, address, types, names, .help = (text))
#define REPLY(scope, id, address, types, names, text) \
    ROW(KIND_REPLY, scope, address, types, names, .help = (text))
#include "schema/table/all.def"
};

static bool has_address(const struct sent_row *row, const char *address)
{
    if (row->scope == SCOPE_WORLD)
        return strcmp(row->address, address) == 0;
    const size_t before_name = (size_t)(strstr(row->address, "NAME") - row->address);
    if (strncmp(row->address, address, before_name) != 0)
        return false;
    const char *name = address + before_name;
    const size_t name_length = strcspn(name, "/");
    return name_length > 0 &&
           strcmp(row->address + before_name + strlen("NAME"), name + name_length) == 0;
}

int sent_find(const char *address)
{
    for (int id = 0; id < SENT_COUNT; id++)
        if (has_address(&sent_rows[id], address))
            return id;
    return -1;
}

enum sent_id sent_list_reply(enum scope scope)
{
    static const enum sent_id replies[SCOPE_COUNT] = {
#define SECTION(id, ...) [SCOPE_##id] = SENT_LIST_##id,
#include "schema/table/all.def"
    };
    assert(scope > SCOPE_WORLD && scope < SCOPE_COUNT);
    return replies[scope];
}
