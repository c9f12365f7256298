#include "schema/parameter.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"

#define ROW(in_scope, id, at, of_type, at_time, text, ...) \
    {.scope = SCOPE_##in_scope,                            \
     .slot = PARAM_##id,                                   \
     .address = (at),                                      \
     .type = (of_type),                                    \
     .when = WHEN_##at_time,                               \
     .help = (text),                                       \
     __VA_ARGS__},

const struct parameter parameters[] = {
#define NUMBER(scope, id, address, low, high, value, in_unit, when, help)         \
    ROW(scope, id, address, TYPE_NUMBER, when, help, .min = (low), .max = (high), \
        .initial = (value), .unit = (in_unit))
#define INTEGER(scope, id, address, low, high, value, in_unit, when, help)         \
    ROW(scope, id, address, TYPE_INTEGER, when, help, .min = (low), .max = (high), \
        .initial = (value), .unit = (in_unit))
#define SWITCH(scope, id, address, value, when, help) \
    ROW(scope, id, address, TYPE_SWITCH, when, help, .max = 1, .initial = (value), .unit = "")
#define CHOICE(scope, id, address, names, value, when, help)                                 \
    ROW(scope, id, address, TYPE_CHOICE, when, help, .choices = (names), .initial = (value), \
        .unit = "")
#define TEXT(scope, id, address, value, checker, when, help)                                    \
    ROW(scope, id, address, TYPE_TEXT, when, help, .initial_text = (value), .check = (checker), \
        .unit = "")
#define COLOURS(scope, id, address, value, fewest, most, when, help)                            \
    ROW(scope, id, address, TYPE_COLOURS, when, help, .initial_text = (value), .min = (fewest), \
        .max = (most), .unit = "")
#define PATH(scope, id, address, when, help) \
    ROW(scope, id, address, TYPE_PATH, when, help, .initial_text = "", .unit = "")
#include "schema/table/all.def"
};

const int parameter_count = COUNT_OF(parameters);

const struct parameter *parameter_of_slot(int slot)
{
    assert(slot >= 0 && slot < SLOT_COUNT);
    int low = 0, high = parameter_count - 1;
    while (low < high) {
        const int middle = (low + high + 1) / 2;
        if (parameters[middle].slot <= slot)
            low = middle;
        else
            high = middle - 1;
    }
    return &parameters[low];
}

bool parameter_is_text(const struct parameter *parameter)
{
    return parameter->initial_text != NULL;
}

float parameter_max(const struct parameter *parameter)
{
    if (parameter->type != TYPE_CHOICE)
        return parameter->max;
    int spaces = 0;
    for (const char *letter = parameter->choices; *letter; letter++)
        spaces += *letter == ' ';
    return spaces;
}

bool parameter_choice_name(const struct parameter *parameter, int index, char name[NAME_SIZE])
{
    const char *word = parameter->choices;
    for (; index > 0; index--) {
        word = strchr(word, ' ');
        if (!word)
            return false;
        word++;
    }
    snprintf(name, NAME_SIZE, "%.*s", (int)strcspn(word, " "), word);
    return true;
}

static const struct {
    const char *word;
    int capacity;
} scopes[SCOPE_COUNT] = {
    [SCOPE_WORLD] = {"", MEMBERS_OF_WORLD},         [SCOPE_POOL] = {"pool", MEMBERS_OF_POOL},
    [SCOPE_TARGET] = {"target", MEMBERS_OF_TARGET}, [SCOPE_BIOME] = {"biome", MEMBERS_OF_BIOME},
    [SCOPE_SCENE] = {"scene", MEMBERS_OF_SCENE},
};

const char *scope_word(enum scope scope)
{
    return scopes[scope].word;
}

int scope_capacity(enum scope scope)
{
    return scopes[scope].capacity;
}
