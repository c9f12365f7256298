/* The [bus NAME] sections. Outputs come in sets with the layout's channels: set 0 is the main one,
 * and member n of the buses has set n + 1. Buses never change while the daemon runs, so their
 * members have no gaps. */
#pragma once

#include "base/error.h"
#include "schema/settings.h"

enum { MAIN_OUTPUT_SET = 0 };

int buses_count(const struct settings *settings);

/* What a set's ports and its stem are called: "out", or the bus's name. */
const char *buses_set_name(const struct settings *settings, int set);

/* The set that a slot such as PARAM_BIRD_BUS names. */
int buses_set_of(const struct settings *settings, int slot);

/* Checks the buses' names and what is sent to them. If false, `*slot` is the one to blame. */
bool buses_check(const struct settings *settings, int *slot, struct error *error);

/* Whether a reload has left the buses as they were. */
bool buses_check_unchanged(const struct settings *fresh, const struct settings *former,
                           struct error *error);
