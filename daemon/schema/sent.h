/* The table of what the daemon sends. */
#pragma once

#include "schema/scope.h"

enum sent_id {
#define SENT(id) SENT_##id,
#include "schema/table/all.def"
    SENT_COUNT
};

enum sent_kind { KIND_STREAM, KIND_EVENT, KIND_REPLY };

struct sent_row {
    enum sent_kind kind;
    enum scope scope;
    const char *address; /* with NAME for the member */
    const char *types;   /* what follows a * repeats */
    const char *names;   /* a word for each argument, or one for a whole list */
    const char *help;
    float min, max; /* of a stream's values; equal where there is no fixed range */
};

extern const struct sent_row sent_rows[SENT_COUNT];

/* The row of an address, or -1. Any word will do for a NAME. */
int sent_find(const char *address);

/* The reply with which /list names a member of a scope other than the world. */
enum sent_id sent_list_reply(enum scope scope);
