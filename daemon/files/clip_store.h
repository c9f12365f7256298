/* The side of the clip store that only the pool loader sees: shared recordings, and warnings. */
#pragma once

#include "files/clip_decode.h"
#include "files/pool_loader.h"

/* Lends the recording of a file, decoding it unless an unchanged one is on loan already. */
enum clip_decode_result clip_store_borrow(struct clip_store *store, const char *path, int rate_hz,
                                          size_t limit_bytes, struct decoded_clip **decoded,
                                          struct error *error);
void clip_store_return(struct clip_store *store, struct decoded_clip *decoded);

bool clip_store_abandoned(const struct clip_store *store);

/* Passes a warning on, unless it has been given already. */
void clip_store_warn(struct clip_store *store, const char *text);

/* Forgets the warnings that have not come up since the last call, so that a fault that was mended
 * and comes back is named again. */
void clip_store_forget_mended(struct clip_store *store);
