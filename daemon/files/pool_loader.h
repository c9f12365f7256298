/* Turns the folders that the settings name into pools. Slow; for one thread at a time. */
#pragma once

#include "files/clip_store.h"
#include "messages/pool.h"
#include "schema/settings.h"

/* Loads every pool. Files that have not changed are shared with pools that are still loaded. A bad
 * file is a warning; a missing or empty folder, or the memory limit, fails the whole load, and
 * `*slot` is then the parameter to blame. */
struct pools *pools_load(struct clip_store *store, const struct settings *settings, int rate_hz,
                         int *slot, struct error *error);
void pools_free(struct clip_store *store, struct pools *pools);

/* Whether each pool still has all of its former clips, unchanged. */
bool pools_keep_all_clips(const struct pools *pools, const struct pools *former);
