/* The table of named sections. A row of the other tables belongs to the WORLD, or to a kind of
 * section; then it stands for one address for each member, that is each section of that kind. */
#pragma once

#include "base/capacity.h"

enum scope {
    SCOPE_WORLD,
#define SECTION(id, ...) SCOPE_##id,
#include "schema/table/all.def"
    SCOPE_COUNT
};

enum {
    MEMBERS_OF_WORLD = 1,
#define SECTION(id, word, capacity, help) MEMBERS_OF_##id = (capacity),
#include "schema/table/all.def"
    MEMBERS_MAX = 64,
};

/* "pool" for SCOPE_POOL, and "" for the world. */
const char *scope_word(enum scope scope);

/* How many members a scope can have. */
int scope_capacity(enum scope scope);
