/* Which of the messages that the daemon sends are taken by anyone: a target, a subscriber or the
 * log. A stream that nobody takes is not sent, and work that serves only it is left undone. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "schema/sent.h"

/* Subscribers with one offset form a group. Group 0 is on time. An offset that would need one more
 * group is refused. */
enum { OFFSET_GROUPS_MAX = 16 };

struct demand {
    int offsets_ms[OFFSET_GROUPS_MAX]; /* 0 also for a group that is empty */
    bool taken[SENT_COUNT];
    bool streams_leave; /* else the server alone takes any, and is in no hurry for them */
    /* By member of [input]: its pitch, and any other of its messages. */
    bool input_pitches[INPUTS_MAX], inputs[INPUTS_MAX];
};

static inline bool demand_same(const struct demand *a, const struct demand *b)
{
    for (int member = 0; member < INPUTS_MAX; member++)
        if (a->inputs[member] != b->inputs[member] ||
            a->input_pitches[member] != b->input_pitches[member])
            return false;
    return a->streams_leave == b->streams_leave &&
           memcmp(a->offsets_ms, b->offsets_ms, sizeof a->offsets_ms) == 0 &&
           memcmp(a->taken, b->taken, sizeof a->taken) == 0;
}
