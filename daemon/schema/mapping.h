/* A target's rules for renaming messages and scaling their numbers. */
#pragma once

#include "base/error.h"
#include "schema/message.h"

enum { MAPPING_RULES_MAX = 64 };

struct mapping_rule {
    char from[ADDRESS_SIZE], to[ADDRESS_SIZE];
    bool scales;
    double in_low, in_high, out_low, out_high;
};

struct mapping {
    int count;
    struct mapping_rule rules[MAPPING_RULES_MAX];
};

/* Reads rules with commas between, each FROM TO [IN_LOW IN_HIGH OUT_LOW OUT_HIGH]. */
bool mapping_parse(struct mapping *mapping, const char *text, struct error *error);

/* Renames the message. A rule that scales also makes each number a float within its range. */
void mapping_apply(const struct mapping_rule *rule, const struct message *message,
                   struct message *mapped);
