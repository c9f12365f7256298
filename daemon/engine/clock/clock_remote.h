/* A clock that tells its beat number and tempo from time to time, as Link and /clock/sync do: turns
 * the reports into a grid. */
#pragma once

#include "analysis/grid.h"
#include "engine/clock/discontinuity.h"
#include "schema/clock_report.h"

/* Zeroed, it has not been heard from. */
struct remote {
    struct grid grid;     /* with no meter */
    bool is_there;        /* it runs, or has said that it stops */
    int64_t report_frame; /* of the last report */
    double gap_frames;    /* the longest between two reports, lately */
};

/* A report may be off by `jitter_s`, and within that the grid moves only part of the way. */
void remote_report(struct remote *remote, const struct clock_report *report, int rate_hz,
                   double jitter_s, struct discontinuity *discontinuity);

/* Stops the grid if the reports are overdue. */
void remote_watch(struct remote *remote, int64_t now, int rate_hz,
                  struct discontinuity *discontinuity);

enum clock_state remote_state(const struct remote *remote);
