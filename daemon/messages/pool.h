/* The clips of every pool, as the loader hands them to the engine. Once loaded they never change,
 * so any thread may read them. */
#pragma once

#include <stddef.h>

#include "base/capacity.h"
#include "messages/clip.h"
#include "schema/choices.h"

/* A folder with more is refused. */
enum { POOL_CLIPS_MAX = 16384 };

struct pool {
    char name[NAME_SIZE];
    int count;                 /* 0 where the settings have no such member, or for a generator */
    const struct clip **clips; /* sorted by name, as strcmp orders them */
    const float *weights;      /* one for each clip; NULL when all weigh the same */
    const float *gains;        /* linear, one for each clip; NULL when all are 1 */
    enum POOL_GENERATOR generator; /* a pool with one has no clips */
    size_t bytes;
};

struct pools {
    struct pool members[POOLS_MAX]; /* by the settings' member index */
};

enum { NO_CLIP = -1 };

/* The index of the clip of that name, or NO_CLIP. */
int pool_find(const struct pool *pool, const char *clip_name);
