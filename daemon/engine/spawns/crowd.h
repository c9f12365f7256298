/* The spheres that are alive or decided, each in a seat, with an index that finds the few that a
 * new path could meet. All zeros is an empty crowd, to be given crowd_init. */
#pragma once

#include "base/capacity.h"
#include "engine/spawns/sphere.h"

enum {
    CROWD_SLABS = 32,      /* slices of the box along each axis */
    CROWD_BLOCK_WORDS = 8, /* a cache line of seats, one bit each */
    CROWD_WORDS = SPHERES_MAX / 64,
    CROWD_BLOCKS = CROWD_WORDS / CROWD_BLOCK_WORDS,
    CROWD_BOUNDS =
        2 * AXIS_COUNT, /* for each axis, a path's first slab and the one past its last */
};

struct crowd {
    /* Read these freely. A seated sphere's life may be cut short, but its path must not change. */
    int count;
    struct sphere spheres[SPHERES_MAX];
    int ids[SPHERES_MAX]; /* 0 for an empty seat */
    double frame_seconds;
    /* Grows with every search, by about one for each pair of paths compared. It depends on the
     * spheres and their seats alone, so it can bound a hop's work without a clock. */
    int64_t effort;

    int words; /* past these, every seat is empty */
    uint64_t taken[CROWD_WORDS];
    struct box box;
    float slabs_per_metre[AXIS_COUNT];
    /* The bounds last noted for each seat, and for each bound and slab the seats that exceed it. */
    uint8_t bounds[SPHERES_MAX][CROWD_BOUNDS];
    uint64_t beyond[CROWD_BLOCKS][CROWD_BOUNDS][CROWD_SLABS][CROWD_BLOCK_WORDS];
};

void crowd_init(struct crowd *crowd, int rate_hz);

/* Says where new spheres will be. It is only a matter of speed: spheres may lie anywhere. */
void crowd_focus(struct crowd *crowd, const struct box *box);

/* Whether the sphere would keep `gap_m` from every one in the crowd. */
bool crowd_has_room(struct crowd *crowd, const struct sphere *sphere, float gap_m);

/* The lowest empty seat; the crowd must not be full. */
int crowd_empty_seat(const struct crowd *crowd);

void crowd_add(struct crowd *crowd, int seat, int id, const struct sphere *sphere);
void crowd_remove(struct crowd *crowd, int seat);

/* The seat of a positive id, or -1. */
int crowd_find(const struct crowd *crowd, int id);

/* Steps to the next taken seat, starting from -1; false after the last. Spheres may be removed
 * along the way. */
static inline bool crowd_next(const struct crowd *crowd, int *seat)
{
    for (unsigned next = *seat + 1; (int)(next / 64) < crowd->words; next = (next | 63) + 1) {
        const uint64_t rest = crowd->taken[next / 64] >> next % 64;
        if (rest) {
            *seat = (int)next + __builtin_ctzll(rest);
            return true;
        }
    }
    return false;
}
