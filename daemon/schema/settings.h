/* A value for every parameter. Plain data: each thread that needs one keeps its own copy. */
#pragma once

#include <stdint.h>

#include "schema/parameter.h"

/* What a parameter is set to while running: a number, or short text. */
struct value {
    float number;
    char text[LIVE_TEXT_SIZE];
};

struct settings {
    /* "" where a scope has no such member. A name keeps its index across reloads, so there may be
     * gaps, and an index says nothing about the order in the file. */
    char names[SCOPE_COUNT][MEMBERS_MAX][NAME_SIZE];
    float numbers[SLOT_COUNT];
    /* Text that cannot change live. The config that it came from owns it; NULL for the default. */
    const char *config_texts[SLOT_COUNT];
    char live_texts[SLOT_COUNT][LIVE_TEXT_SIZE];
};

/* The defaults, with no members. */
void settings_init(struct settings *settings);

static inline float settings_number(const struct settings *settings, int slot)
{
    return settings->numbers[slot];
}

/* Of an integer, a switch or a choice. */
static inline int settings_integer(const struct settings *settings, int slot)
{
    return (int)settings->numbers[slot];
}

const char *settings_text(const struct settings *settings, int slot);

/* A _min and _max pair, in sorted order. */
struct range {
    float low, high;
};
struct range settings_range(const struct settings *settings, int min_slot, int max_slot);

/* The seed of one part, as PARAM_SEED_BIRDS: its own if it has one, else the world's. */
uint32_t settings_seed(const struct settings *settings, int slot);

static inline bool settings_has(const struct settings *settings, enum scope scope, int member)
{
    return settings->names[scope][member][0] != '\0';
}

/* The member of that name in any letter case, or -1. */
int settings_find(const struct settings *settings, enum scope scope, const char *name);

/* Lists a scope's members in the order of their names, and returns how many. */
int settings_list(const struct settings *settings, enum scope scope, int members[MEMBERS_MAX]);

/* Whether the slot's member exists. */
bool settings_has_slot(const struct settings *settings, int slot);

/* The slot's address, with its member's name in it. */
void settings_address(const struct settings *settings, int slot, char address[ADDRESS_SIZE]);

/* Whether a slot holds the same in both. */
bool settings_agree(const struct settings *a, const struct settings *b, int slot);

/* Takes the members, and every value that cannot change live, from a new config. */
void settings_adopt(struct settings *settings, const struct settings *fresh);

/* For slots that hold a number or live text. The value is valid; storing says if it differed. */
struct value settings_value(const struct settings *settings, int slot);
bool settings_store(struct settings *settings, int slot, const struct value *value);

/* The input whose name a parameter holds, or -1. */
static inline int settings_input_named_by(const struct settings *settings, int slot)
{
    return settings_find(settings, SCOPE_INPUT, settings_text(settings, slot));
}

static inline bool settings_target_is_on(const struct settings *settings, int member)
{
    return settings_has(settings, SCOPE_TARGET, member) &&
           settings_integer(settings, PARAM_TARGET_ENABLED + member);
}
