/* Real-time priority for the calling thread: below JACK's, and only for as long as the thread keeps
 * within its share of a core. Past that it works on at ordinary priority, so it starves nobody. */
#pragma once

#include <stdbool.h>

#include "base/cpu_budget.h"

/* The lowest there are, so that every audio thread of a DAW comes first. */
enum { ENGINE_PRIORITY = 1, SENDER_PRIORITY = 2 };

/* Zeroed, the thread has ordinary priority. */
struct priority {
    int asked; /* of the system, which refuses a user without the right */
    bool overspent;
    double cpu_s;
    struct cpu_budget budget;
};

/* Call it between any two pieces of work. A `jack_priority` of 0 is none. Threads that this one
 * starts have ordinary priority. */
void priority_keep(struct priority *priority, int wanted, int jack_priority);

/* Call it before long work that has no pieces. It holds until the next priority_keep(). */
void priority_give_up(struct priority *priority);
