/* A target's rules for renaming messages and scaling their numbers. */
#pragma once

#include "base/error.h"
#include "schema/message.h"

enum { MAPPING_RULES_MAX = 64, MAPPING_CONSTANTS_MAX = 8 };

enum mapping_kind { MAPPING_RENAMES, MAPPING_SCALES, MAPPING_SENDS_CONSTANTS };

struct mapping_constant {
    char type;      /* i, f or s */
    int text_start; /* in the rule's `texts` */
    double number;
};

struct mapping_rule {
    char from[ADDRESS_SIZE], to[ADDRESS_SIZE];
    enum mapping_kind kind;
    double in_low, in_high, out_low, out_high, power;
    int constant_count;
    struct mapping_constant constants[MAPPING_CONSTANTS_MAX];
    char texts[ADDRESS_SIZE];
};

struct mapping {
    int count;
    struct mapping_rule rules[MAPPING_RULES_MAX];
};

/* Reads rules with commas between, each FROM TO [IN_LOW IN_HIGH OUT_LOW OUT_HIGH [POWER]], or
 * FROM TO = CONSTANT... */
bool mapping_parse(struct mapping *mapping, const char *text, struct error *error);

/* Renames the message. A rule that scales also makes each number a float within its range, and
 * one with constants sends those in place of the arguments. The result borrows from the rule. */
void mapping_apply(const struct mapping_rule *rule, const struct message *message,
                   struct message *mapped);
