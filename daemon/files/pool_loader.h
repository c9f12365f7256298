/* Turns the folders that the settings name into pools. Slow; every call but `clip_store_bytes`
 * comes from one thread at a time. */
#pragma once

#include "messages/pool.h"
#include "schema/settings.h"

/* Counts the memory of all loaded clips against the limit, and remembers which files have been
 * complained of. It outlives the pools loaded through it. */
struct clip_store;

typedef void warning_sink(void *context, const char *text);

struct clip_store *clip_store_new(warning_sink *warn, void *context);
void clip_store_free(struct clip_store *store);
size_t clip_store_bytes(const struct clip_store *store);

/* Any thread: makes a load in progress, and every later one, fail soon. For a quick exit. */
void clip_store_abandon(struct clip_store *store);

/* Loads every pool. Files that have not changed are shared with pools that are still loaded. A bad
 * file is a warning; a missing or empty folder, or the memory limit, fails the whole load, and
 * `*slot` is then the parameter to blame. */
struct pools *pools_load(struct clip_store *store, const struct settings *settings, int rate_hz,
                         int *slot, struct error *error);
void pools_free(struct clip_store *store, struct pools *pools);
