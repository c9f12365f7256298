/* The parameter table: its rows, and the slots that hold their values. */
#pragma once

#include <stdbool.h>

#include "base/capacity.h"
#include "base/error.h"
#include "schema/choices.h"
#include "schema/scope.h"

/* A slot is PARAM_TERRAIN_SPEED, or PARAM_POOL_GAIN_DB + the pool's member index. */
enum {
#define PARAMETER(scope, id) PARAM_##id, LAST_SLOT_OF_##id = PARAM_##id + MEMBERS_OF_##scope - 1,
#include "schema/table/all.def"
    SLOT_COUNT
};

enum parameter_type {
    TYPE_NUMBER,
    TYPE_INTEGER,
    TYPE_SWITCH,
    TYPE_CHOICE,
    TYPE_TEXT,
    TYPE_COLOURS,
    TYPE_PATH,
};

enum parameter_when { WHEN_LIVE, WHEN_CONFIG, WHEN_START };

/* Whether text is of the form that a parameter needs; if not, the error says what is. */
typedef bool text_check(const char *text, struct error *error);

#define TEXT(scope, id, address, initial, check, ...) text_check check;
#include "schema/table/all.def"

struct parameter {
    const char *address; /* with NAME for the member */
    const char *unit, *help;
    const char *const *choices; /* as the row spells them; see parameter_choice_name */
    const char *initial_text;   /* of a text parameter */
    float min, max;             /* for colours, how many; for a choice, the indices */
    float initial;
    int slot; /* of member 0 */
    enum scope scope;
    enum parameter_type type;
    enum parameter_when when;
    bool is_direct;     /* live, but never modulated */
    bool rebuilds_mesh; /* a live change may begin a new epoch, as any reload may */
};

extern const struct parameter parameters[];
extern const int parameter_count;

const struct parameter *parameter_of_slot(int slot);
bool parameter_is_text(const struct parameter *parameter);
bool parameter_may_be_modulated(const struct parameter *parameter);
float parameter_max(const struct parameter *parameter);

/* Copies the name of a choice; false past the last one. */
bool parameter_choice_name(const struct parameter *parameter, int index, char name[NAME_SIZE]);
