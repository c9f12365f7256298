/* Chooses a pool's next clip, by its index. The three methods share one memory, so the method can
 * change at any draw. */
#pragma once

#include <stdbool.h>

#include "base/random.h"
#include "messages/pool.h"
#include "schema/choices.h"

enum { PICKER_RECENT_MAX = 2 * POOL_CLIPS_MAX };

_Static_assert(POOL_CLIPS_MAX <= INT16_MAX, "the index of a clip is kept in 16 bits");

/* Zeroed, it knows no clips. */
struct picker {
    int count, recent_count;
    int gathered;                       /* played since the queue's end was last shuffled */
    uint16_t order[POOL_CLIPS_MAX];     /* every clip, the longest unheard first */
    uint16_t recent[PICKER_RECENT_MAX]; /* the draws, newest first */
};

struct clip_set {
    uint64_t words[POOL_CLIPS_MAX / 64];
};

static inline void clip_set_add(struct clip_set *set, int clip)
{
    set->words[clip / 64] |= (uint64_t)1 << clip % 64;
}

static inline bool clip_set_has(const struct clip_set *set, int clip)
{
    return set->words[clip / 64] >> clip % 64 & 1;
}

/* Carries the memory over to a pool of `count` clips. `new_indices` has, for each present clip, its
 * new index or NO_CLIP. Clips that are new come first, in random order. */
void picker_renumber(struct picker *picker, const int16_t *new_indices, int count,
                     struct random *random);

/* For a picker with clips. One that is sounding is taken only when all are. Only
 * POOL_PICKER_HISTORY reads `weights`, which may be NULL; at least one is above 0. */
int picker_draw(struct picker *picker, enum POOL_PICKER method, const float *weights,
                const struct clip_set *sounding, struct random *random);

/* A clip that was drawn is not heard after all: it is first in line again. */
void picker_put_back(struct picker *picker, int clip);
