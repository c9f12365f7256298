#include "schema/scope.h"

#include <assert.h>

#define SECTION(id, word, capacity, help)                                \
    _Static_assert((int)(capacity) <= MEMBERS_MAX, "too many of " word); \
    _Static_assert(sizeof(word) <= NAME_SIZE, "too long a word: " word);
#include "schema/table/all.def"

static const struct {
    const char *word;
    int capacity;
} scopes[SCOPE_COUNT] = {
    {"", MEMBERS_OF_WORLD},
#define SECTION(id, word, capacity, help) {(word), (capacity)},
#include "schema/table/all.def"
};

const char *scope_word(enum scope scope)
{
    assert(scope < SCOPE_COUNT);
    return scopes[scope].word;
}

int scope_capacity(enum scope scope)
{
    assert(scope < SCOPE_COUNT);
    return scopes[scope].capacity;
}
