/* What the warnings remember from one look to the next, and the warnings themselves. Main thread.
 */
#pragma once

#include "base/error.h"
#include "schema/parameter.h"

/* Past this many, the least grave are left out. */
enum { WARNINGS_MAX = 48, WARNING_TEXT_SIZE = 400, DROP_KINDS_MAX = 16 };

struct warning {
    const char *key;                 /* a word that never changes, for programs */
    char problem[WARNING_TEXT_SIZE]; /* UTF-8, on one line, with no full stop */
    const char *remedy;
};

/* A counter is warned of while it goes on rising. */
struct watched_counter {
    uint64_t count, count_before; /* now, and before the present run of rises */
    double rose_s;
};

/* Starts zeroed. Times are on the steady clock. */
struct health {
    struct watched_counter xruns, late_cues, refusals, drops[DROP_KINDS_MAX];
    double input_heard_s, resumed_s;
    bool overridden[SLOT_COUNT]; /* the config gave it, and the resumed state had another value */
    int count;
    struct warning warnings[WARNINGS_MAX]; /* gravest first */
};
