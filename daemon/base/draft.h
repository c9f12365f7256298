/* Writes a file under a hidden name and then renames it, so that an earlier file survives any
 * failure and no reader sees half of one. A crash leaves the draft for the next writer to reuse,
 * and two writers of one path take turns. Slow. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

struct draft {
    FILE *out;
    const char *path; /* borrowed */
    char folder[PATH_MAX], hidden_path[PATH_MAX];
};

/* Whether the file has to survive a power cut, at the price of waiting for the disk. */
enum draft_sync { DRAFT_CACHED, DRAFT_SYNCED };

/* False, with errno, on failure. Else write to `out`, and then commit or discard. */
bool draft_open(struct draft *draft, const char *path);

/* False, with errno, if any write failed; the draft is then discarded. */
bool draft_commit(struct draft *draft, enum draft_sync sync);

/* Keeps errno. */
void draft_discard(struct draft *draft);
