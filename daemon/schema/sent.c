#include "schema/sent.h"

#include <string.h>

#define FLOATS_8 "ffffffff"
#define FLOATS_16 FLOATS_8 FLOATS_8
#define FLOATS_24 FLOATS_16 FLOATS_8
#define FLOATS_32 FLOATS_16 FLOATS_16

const struct sent_row sent_rows[SENT_COUNT] = {
#define STREAM(id, address, types, names, min, max, help) \
    {KIND_STREAM, (address), (types), (names), (help), (min), (max)},
#define EVENT(id, address, types, names, help) {KIND_EVENT, (address), (types), (names), (help)},
#define REPLY(id, address, types, names, help) {KIND_REPLY, (address), (types), (names), (help)},
#include "schema/table/all.def"
};

int sent_find(const char *address)
{
    for (int id = 0; id < SENT_COUNT; id++)
        if (strcmp(sent_rows[id].address, address) == 0)
            return id;
    return -1;
}
