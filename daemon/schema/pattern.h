/* OSC wildcards (? * [a-z] [!a] {one,two}), matched in time that grows only with the lengths. */
#pragma once

#include <stdbool.h>

#include "schema/settings.h"

bool pattern_has_wildcards(const char *address);

/* Lists the slots of the live parameters that a pattern matches, and returns how many. */
int pattern_match_slots(const struct settings *settings, const char *pattern,
                        int slots[SLOT_COUNT]);
