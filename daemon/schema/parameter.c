#include "schema/parameter.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>

#include "base/numbers.h"

/* What each word of the `when` column stands for. */
#define FIELDS_OF_LIVE .when = WHEN_LIVE
#define FIELDS_OF_DIRECT .when = WHEN_LIVE, .is_direct = true
#define FIELDS_OF_MESH FIELDS_OF_DIRECT, .rebuilds_mesh = true
#define FIELDS_OF_CONFIG .when = WHEN_CONFIG
#define FIELDS_OF_START .when = WHEN_START

#define CHOICE_WORD(id, choice) #choice,

#define ROW(in_scope, id, at, of_type, at_time, text, ...) \
    {.scope = SCOPE_##in_scope,                            \
     .slot = PARAM_##id,                                   \
     .address = (at),                                      \
     .type = (of_type),                                    \
     FIELDS_OF_##at_time,                                  \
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
#define CHOICE(scope, id, address, list, value, when, help)                    \
    ROW(scope, id, address, TYPE_CHOICE, when, help,                           \
        .choices = (const char *const[]){CHOICES_EACH(CHOICE_WORD, id, list)}, \
        .max = id##_COUNT - 1, .initial = id##_##value, .unit = "")
#define TEXT(scope, id, address, value, checker, when, help) \
    ROW(scope, id, address, TYPE_TEXT, when, help, .initial_text = (value), .unit = "")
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

bool parameter_may_be_modulated(const struct parameter *parameter)
{
    const bool is_numeric = parameter->type == TYPE_NUMBER || parameter->type == TYPE_INTEGER;
    return is_numeric && parameter->when == WHEN_LIVE && !parameter->is_direct;
}

float parameter_max(const struct parameter *parameter)
{
    return parameter->max;
}

bool parameter_choice_name(const struct parameter *parameter, int index, char name[NAME_SIZE])
{
    assert(parameter->type == TYPE_CHOICE && index >= 0);
    if (index > (int)parameter->max)
        return false;
    snprintf(name, NAME_SIZE, "%s", parameter->choices[index]);
    const bool is_numeral = isdigit((unsigned char)name[0]);
    for (char *letter = name; *letter; letter++) {
        if (is_numeral && *letter == '_')
            *letter = '.';
        *letter = (char)tolower((unsigned char)*letter);
    }
    return true;
}
