/* The spheres that are alive or decided, each at a fixed index, with a search that finds the few
 * that a new path could meet. All zeros is an empty broad phase, to be given broad_phase_init. */
#pragma once

#include "base/capacity.h"
#include "engine/spawns/sphere.h"

enum {
    BROAD_PHASE_SLABS = 32,      /* slices of the box along each axis */
    BROAD_PHASE_BLOCK_WORDS = 8, /* a cache line of indices, one bit each */
    BROAD_PHASE_WORDS = SPHERES_MAX / 64,
    BROAD_PHASE_BLOCKS = BROAD_PHASE_WORDS / BROAD_PHASE_BLOCK_WORDS,
    BROAD_PHASE_BOUNDS =
        2 * AXIS_COUNT, /* for each axis, a path's first slab and the one past its last */
};

_Static_assert(SPHERES_MAX % (64 * BROAD_PHASE_BLOCK_WORDS) == 0, "the spheres fill whole blocks");
_Static_assert(BROAD_PHASE_SLABS <= UINT8_MAX, "a bound is kept in a byte");

struct broad_phase {
    /* Read these freely. A sphere's life may be cut short, but its path must not change. */
    int count;
    struct sphere spheres[SPHERES_MAX];
    int ids[SPHERES_MAX]; /* 0 for an empty index */
    double frame_s;
    /* Grows with every search, by about one for each pair of paths compared. It depends on the
     * spheres and their indices alone, so it can bound a hop's work without a clock. */
    int64_t effort;

    int words; /* past these, every index is empty */
    uint64_t taken[BROAD_PHASE_WORDS];
    struct box box;
    float slabs_per_metre[AXIS_COUNT];
    /* The bounds last noted for each index, and for each bound and slab the indices that exceed it.
     */
    uint8_t bounds[SPHERES_MAX][BROAD_PHASE_BOUNDS];
    uint64_t beyond[BROAD_PHASE_BLOCKS][BROAD_PHASE_BOUNDS][BROAD_PHASE_SLABS]
                   [BROAD_PHASE_BLOCK_WORDS];
};

void broad_phase_init(struct broad_phase *broad_phase, int rate_hz);

/* Says where new spheres will be. It is only a matter of speed: spheres may lie anywhere. */
void broad_phase_focus(struct broad_phase *broad_phase, const struct box *box);

/* Whether the sphere would keep `gap_m` from every one in the broad phase. */
bool broad_phase_has_room(struct broad_phase *broad_phase, const struct sphere *sphere,
                          float gap_m);

/* The lowest empty index; the broad phase must not be full. */
int broad_phase_free_index(const struct broad_phase *broad_phase);

void broad_phase_add(struct broad_phase *broad_phase, int index, int id,
                     const struct sphere *sphere);
void broad_phase_remove(struct broad_phase *broad_phase, int index);

/* The index of a positive id, or -1. */
int broad_phase_find(const struct broad_phase *broad_phase, int id);

/* Steps to the next taken index, starting from -1; false after the last. Spheres may be removed
 * along the way. */
static inline bool broad_phase_next(const struct broad_phase *broad_phase, int *index)
{
    for (unsigned next = *index + 1; (int)(next / 64) < broad_phase->words;
         next = (next | 63) + 1) {
        const uint64_t rest = broad_phase->taken[next / 64] >> next % 64;
        if (rest) {
            *index = (int)next + __builtin_ctzll(rest);
            return true;
        }
    }
    return false;
}
