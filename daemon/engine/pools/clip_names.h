/* The names of a pool's clips. A generator counts as a pool's only clip, and has its kind's name. A
 * name is only ever compared with these; nothing here reaches a file. */
#pragma once

#include "messages/pool.h"

int clip_names_count(const struct pool *pool);

/* It lasts as long as the pool. */
const char *clip_names_at(const struct pool *pool, int clip);

/* The clip of exactly that name, or NO_CLIP. */
int clip_names_find(const struct pool *pool, const char *name);

/* For a name that someone typed, which may differ in letter case, have backslashes, and lack the
 * extension or the folders. Returns how many files match it most closely; `clip` is one of them. */
int clip_names_match(const struct pool *pool, const char *typed, int *clip);
