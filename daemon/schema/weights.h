/* The text of a pool's weights or gains: rules with commas between, each a file pattern and a
 * number. */
#pragma once

#include "base/capacity.h"
#include "base/error.h"

struct weight_rule {
    char pattern[CONFIG_TEXT_SIZE];
    float number;
};

/* Steps `*text`, which has passed one of the checks below, past its next rule. False at the end. */
bool weight_rule_next(const char **text, struct weight_rule *rule);

/* Whether the pattern fits a clip's path within its pool, or the last part of that, in any case. */
bool weight_rule_matches(const struct weight_rule *rule, const char *clip_name);

bool check_weights(const char *text, struct error *error);
bool check_gains(const char *text, struct error *error);
