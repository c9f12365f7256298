/* What each verb of the command line does. One that fails leaves the reason in `error`. */
#pragma once

#include "cli/usage.h"

typedef bool verb_action(const struct invocation *invocation, struct error *error);

verb_action verb_status, verb_get, verb_set, verb_send, verb_list, verb_watch, verb_monitor,
    verb_replay, verb_dump, verb_complete;
