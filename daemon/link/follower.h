/* Following Link: turns readings of the session into reports for the clock. */
#pragma once

#include "link/session.h"
#include "schema/clock_report.h"

/* Zeroed, it has seen nothing. */
struct link_follower {
    bool is_running;
    double first_bar; /* the bar of the session that is our bar 0 */
};

/* `reading` is of the moment at which `frame` is heard. */
struct clock_report link_follow(struct link_follower *follower, const struct link_reading *reading,
                                int meter, int64_t frame);
