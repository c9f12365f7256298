/* A path is boxed by six slab numbers. A bit set for each number and slab tells which indices
 * exceed that slab, so six ANDs give every index whose box overlaps a new path's, however long
 * either is and whatever their sizes. Only those few take the exact test. */
#include "engine/spawns/broad_phase.h"

#include <assert.h>

/* Covers the rounding of a path's far end, which is worked out in floats. */
#define BOUNDS_SLACK_M 0.01f

/* In comparisons of two paths. */
enum { EFFORT_OF_SEARCH = 4, EFFORT_OF_BLOCK = 1, EFFORT_OF_NOTING = 12 };

void broad_phase_init(struct broad_phase *broad_phase, int rate_hz)
{
    broad_phase->frame_s = 1.0 / rate_hz;
}

static inline int slab_of(const struct broad_phase *broad_phase, int axis, float coordinate)
{
    const float slab =
        (coordinate - broad_phase->box.low[axis]) * broad_phase->slabs_per_metre[axis];
    const float floored = MAX(slab, 0.0f);
    return (int)MIN(floored, BROAD_PHASE_SLABS - 1.0f);
}

static inline void find_slabs(const struct broad_phase *broad_phase, const struct sphere *sphere,
                              float gap_m, int first[AXIS_COUNT], int last[AXIS_COUNT])
{
    const float life_s =
        (float)((double)(sphere->end_frame - sphere->birth_frame) * broad_phase->frame_s);
    const float reach_m = sphere->hull_m + gap_m + BOUNDS_SLACK_M;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const float start = sphere->place[axis], end = start + sphere->velocity[axis] * life_s;
        first[axis] = slab_of(broad_phase, axis, MIN(start, end) - reach_m);
        last[axis] = slab_of(broad_phase, axis, MAX(start, end) + reach_m);
    }
}

/* An index keeps its bits when it empties, so only the slabs between old and new need turning. */
static void note_bound(struct broad_phase *broad_phase, int index, int bound, int value)
{
    const int was = broad_phase->bounds[index][bound], word = index / 64;
    uint64_t(*slabs)[BROAD_PHASE_BLOCK_WORDS] =
        broad_phase->beyond[word / BROAD_PHASE_BLOCK_WORDS][bound];
    const int end = MAX(was, value);
    for (int slab = MIN(was, value); slab < end; slab++)
        slabs[slab][word % BROAD_PHASE_BLOCK_WORDS] ^= UINT64_C(1) << index % 64;
    broad_phase->bounds[index][bound] = (uint8_t)value;
}

static void note_path(struct broad_phase *broad_phase, int index)
{
    int first[AXIS_COUNT], last[AXIS_COUNT];
    find_slabs(broad_phase, &broad_phase->spheres[index], 0, first, last);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        note_bound(broad_phase, index, axis, first[axis]);
        note_bound(broad_phase, index, AXIS_COUNT + axis, last[axis] + 1);
    }
}

void broad_phase_focus(struct broad_phase *broad_phase, const struct box *box)
{
    bool same = true;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (box->low[axis] != broad_phase->box.low[axis] ||
            box->high[axis] != broad_phase->box.high[axis])
            same = false;
    if (same)
        return;
    broad_phase->box = *box;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const float size_m = box->high[axis] - box->low[axis];
        broad_phase->slabs_per_metre[axis] =
            size_m > BOUNDS_SLACK_M ? BROAD_PHASE_SLABS / size_m : 0;
    }
    for (int index = -1; broad_phase_next(broad_phase, &index);)
        note_path(broad_phase, index);
}

/* The indices of one block whose bounds overlap those given; returns a bit for each word with any.
 */
static inline unsigned find_near(const struct broad_phase *broad_phase, int block,
                                 const int first[AXIS_COUNT], const int last[AXIS_COUNT],
                                 uint64_t *restrict near)
{
    const uint64_t(*beyond)[BROAD_PHASE_SLABS][BROAD_PHASE_BLOCK_WORDS] =
        broad_phase->beyond[block];
    const uint64_t *taken = &broad_phase->taken[block * BROAD_PHASE_BLOCK_WORDS];
    for (int i = 0; i < BROAD_PHASE_BLOCK_WORDS; i++) {
        const uint64_t begins_after = beyond[AXIS_X][last[AXIS_X]][i] |
                                      beyond[AXIS_Y][last[AXIS_Y]][i] |
                                      beyond[AXIS_Z][last[AXIS_Z]][i];
        const uint64_t reaches = beyond[AXIS_COUNT + AXIS_X][first[AXIS_X]][i] &
                                 beyond[AXIS_COUNT + AXIS_Y][first[AXIS_Y]][i] &
                                 beyond[AXIS_COUNT + AXIS_Z][first[AXIS_Z]][i];
        near[i] = taken[i] & reaches & ~begins_after;
    }
    unsigned words = 0;
#pragma GCC unroll 8
    for (int i = 0; i < BROAD_PHASE_BLOCK_WORDS; i++)
        words |= (unsigned)(near[i] != 0) << i;
    return words;
}

_Static_assert(BROAD_PHASE_WORDS <= 64, "one word tells which words have spheres to test");

bool broad_phase_has_room(struct broad_phase *broad_phase, const struct sphere *sphere, float gap_m)
{
    int first[AXIS_COUNT], last[AXIS_COUNT];
    find_slabs(broad_phase, sphere, gap_m, first, last);
    uint64_t near[BROAD_PHASE_WORDS], words = 0;
    broad_phase->effort += EFFORT_OF_SEARCH;
    for (int word = 0; word < broad_phase->words; word += BROAD_PHASE_BLOCK_WORDS) {
        words |= (uint64_t)find_near(broad_phase, word / BROAD_PHASE_BLOCK_WORDS, first, last,
                                     &near[word])
                 << word;
        broad_phase->effort += EFFORT_OF_BLOCK;
    }
    /* One flat loop: nested ones would cost a mispredicted branch for nearly every index. */
    while (words) {
        const int word = __builtin_ctzll(words), index = word * 64 + __builtin_ctzll(near[word]);
        near[word] &= near[word] - 1;
        words &= words - (near[word] == 0);
        broad_phase->effort++;
        if (!spheres_keep_apart(sphere, &broad_phase->spheres[index], gap_m, broad_phase->frame_s))
            return false;
    }
    return true;
}

int broad_phase_free_index(const struct broad_phase *broad_phase)
{
    assert(broad_phase->count < SPHERES_MAX);
    int word = 0;
    while (!~broad_phase->taken[word])
        word++;
    return word * 64 + __builtin_ctzll(~broad_phase->taken[word]);
}

void broad_phase_add(struct broad_phase *broad_phase, int index, int id,
                     const struct sphere *sphere)
{
    assert(id > 0 && broad_phase->ids[index] == 0);
    broad_phase->spheres[index] = *sphere;
    broad_phase->ids[index] = id;
    broad_phase->taken[index / 64] |= UINT64_C(1) << index % 64;
    broad_phase->words = MAX(broad_phase->words, index / 64 + 1);
    broad_phase->count++;
    broad_phase->effort += EFFORT_OF_NOTING;
    note_path(broad_phase, index);
}

void broad_phase_remove(struct broad_phase *broad_phase, int index)
{
    assert(broad_phase->ids[index] != 0);
    broad_phase->ids[index] = 0;
    broad_phase->taken[index / 64] &= ~(UINT64_C(1) << index % 64);
    broad_phase->count--;
    while (broad_phase->words > 0 && !broad_phase->taken[broad_phase->words - 1])
        broad_phase->words--;
}

int broad_phase_find(const struct broad_phase *broad_phase, int id)
{
    /* With no early way out, the loop is vectorised. */
    int found = -1;
    for (int index = 0; index < broad_phase->words * 64; index++)
        found = broad_phase->ids[index] == id ? index : found;
    return found;
}
