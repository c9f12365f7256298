/* The parameter table: its rows, and the slots that hold their values. */
#pragma once

#include <stdbool.h>

#include "base/capacity.h"
#include "base/error.h"

/* A WORLD row has one value. The others have one for each member, that is each named section. */
enum scope { SCOPE_WORLD, SCOPE_POOL, SCOPE_TARGET, SCOPE_BIOME, SCOPE_SCENE, SCOPE_COUNT };

enum {
    MEMBERS_OF_WORLD = 1,
    MEMBERS_OF_POOL = POOLS_MAX,
    MEMBERS_OF_TARGET = TARGETS_MAX,
    MEMBERS_OF_BIOME = BIOMES_MAX,
    MEMBERS_OF_SCENE = SCENES_MAX,
    MEMBERS_MAX = 64,
};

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

/* Whether text is of the form that a parameter needs; if not, the problem says what is. */
typedef bool text_check(const char *text, struct error *error);

#define TEXT(scope, id, address, initial, check, ...) text_check check;
#include "schema/table/all.def"

struct parameter {
    const char *address; /* with NAME for the member */
    const char *unit, *help;
    const char *choices;      /* names, with a space between */
    const char *initial_text; /* of a text parameter */
    text_check *check;
    float min, max; /* for colours, how many; for a choice, see parameter_max */
    float initial;
    int slot; /* of member 0 */
    enum scope scope;
    enum parameter_type type;
    enum parameter_when when;
};

extern const struct parameter parameters[];
extern const int parameter_count;

const struct parameter *parameter_of_slot(int slot);
bool parameter_is_text(const struct parameter *parameter);
float parameter_max(const struct parameter *parameter);

/* Copies the name of a choice; false past the last one. */
bool parameter_choice_name(const struct parameter *parameter, int index, char name[NAME_SIZE]);

/* "pool" for SCOPE_POOL; and how many members a scope can have. */
const char *scope_word(enum scope scope);
int scope_capacity(enum scope scope);
