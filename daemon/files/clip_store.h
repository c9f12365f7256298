/* Shares decoded clips between pools. Every call but `clip_store_bytes` and `clip_store_abandon`
 * comes from one thread at a time. */
#pragma once

#include "files/clip_decode.h"

/* Counts the memory of all loaded clips against the limit, and remembers which files have been
 * complained of. It outlives the pools loaded through it. */
struct clip_store;

typedef void warning_sink(void *context, const char *text);

struct clip_store *clip_store_new(warning_sink *warn, void *context);
void clip_store_free(struct clip_store *store);
size_t clip_store_bytes(const struct clip_store *store);

/* What counts against the limit. Clips at another rate are on their way out, and do not. */
size_t clip_store_bytes_at_rate(struct clip_store *store, int rate_hz);

/* Any thread: makes a load in progress, and every later one, fail soon. For a
 * quick exit. */
void clip_store_abandon(struct clip_store *store);
/* Setting this does the same, for a signal handler. */
atomic_bool *clip_store_abandon_flag(struct clip_store *store);

/* Lends the clip of a file, decoding it unless an unchanged one is on loan already. */
enum clip_decode_result clip_store_borrow(struct clip_store *store, const char *path, int rate_hz,
                                          enum POOL_CHANNELS channels, size_t limit_bytes,
                                          struct decoded_clip **decoded, struct error *error);
void clip_store_return(struct clip_store *store, struct decoded_clip *decoded);

bool clip_store_abandoned(const struct clip_store *store);

/* Passes a warning on, unless it has been given already. */
void clip_store_warn(struct clip_store *store, const char *text);

/* Forgets the warnings that have not come up since the last call, so that a fault that was mended
 * and comes back is named again. */
void clip_store_forget_mended(struct clip_store *store);
