/* A path is boxed by six slab numbers. A bit set for each number and slab tells which seats exceed
 * that slab, so six ANDs give every seat whose box overlaps a new path's, however long either is
 * and whatever their sizes. Only those few take the exact test. */
#include "engine/spawns/crowd.h"

/* Covers the rounding of a path's far end, which is worked out in floats. */
#define BOUNDS_SLACK_M 0.01f

/* In comparisons of two paths. */
enum { EFFORT_OF_SEARCH = 4, EFFORT_OF_BLOCK = 1, EFFORT_OF_NOTING = 12 };

void crowd_init(struct crowd *crowd, int rate_hz)
{
    crowd->frame_seconds = 1.0 / rate_hz;
}

static inline int slab_of(const struct crowd *crowd, int axis, float coordinate)
{
    const float slab = (coordinate - crowd->box.low[axis]) * crowd->slabs_per_metre[axis];
    const float floored = MAX(slab, 0.0f);
    return (int)MIN(floored, CROWD_SLABS - 1.0f);
}

static inline void find_slabs(const struct crowd *crowd, const struct sphere *sphere, float gap_m,
                              int first[AXIS_COUNT], int last[AXIS_COUNT])
{
    const float life_s =
        (float)((double)(sphere->end_frame - sphere->birth_frame) * crowd->frame_seconds);
    const float reach_m = sphere->hull_m + gap_m + BOUNDS_SLACK_M;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const float start = sphere->place[axis], end = start + sphere->velocity[axis] * life_s;
        first[axis] = slab_of(crowd, axis, MIN(start, end) - reach_m);
        last[axis] = slab_of(crowd, axis, MAX(start, end) + reach_m);
    }
}

/* A seat keeps its bits when it empties, so only the slabs between old and new need turning. */
static void note_bound(struct crowd *crowd, int seat, int bound, int value)
{
    const int was = crowd->bounds[seat][bound], word = seat / 64;
    uint64_t(*slabs)[CROWD_BLOCK_WORDS] = crowd->beyond[word / CROWD_BLOCK_WORDS][bound];
    const int end = MAX(was, value);
    for (int slab = MIN(was, value); slab < end; slab++)
        slabs[slab][word % CROWD_BLOCK_WORDS] ^= UINT64_C(1) << seat % 64;
    crowd->bounds[seat][bound] = (uint8_t)value;
}

static void note_path(struct crowd *crowd, int seat)
{
    int first[AXIS_COUNT], last[AXIS_COUNT];
    find_slabs(crowd, &crowd->spheres[seat], 0, first, last);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        note_bound(crowd, seat, axis, first[axis]);
        note_bound(crowd, seat, AXIS_COUNT + axis, last[axis] + 1);
    }
}

void crowd_focus(struct crowd *crowd, const struct box *box)
{
    bool same = true;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        same &= box->low[axis] == crowd->box.low[axis] && box->high[axis] == crowd->box.high[axis];
    if (same)
        return;
    crowd->box = *box;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const float size_m = box->high[axis] - box->low[axis];
        crowd->slabs_per_metre[axis] = size_m > BOUNDS_SLACK_M ? CROWD_SLABS / size_m : 0;
    }
    for (int seat = -1; crowd_next(crowd, &seat);)
        note_path(crowd, seat);
}

/* The seats of one block whose bounds overlap those given; returns a bit for each word with any. */
static inline unsigned find_near(const struct crowd *crowd, int block, const int first[AXIS_COUNT],
                                 const int last[AXIS_COUNT], uint64_t *restrict near)
{
    const uint64_t(*beyond)[CROWD_SLABS][CROWD_BLOCK_WORDS] = crowd->beyond[block];
    const uint64_t *taken = &crowd->taken[block * CROWD_BLOCK_WORDS];
    for (int i = 0; i < CROWD_BLOCK_WORDS; i++) {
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
    for (int i = 0; i < CROWD_BLOCK_WORDS; i++)
        words |= (unsigned)(near[i] != 0) << i;
    return words;
}

_Static_assert(CROWD_WORDS <= 64, "one word tells which words have seats to test");

bool crowd_has_room(struct crowd *crowd, const struct sphere *sphere, float gap_m)
{
    int first[AXIS_COUNT], last[AXIS_COUNT];
    find_slabs(crowd, sphere, gap_m, first, last);
    uint64_t near[CROWD_WORDS], words = 0;
    crowd->effort += EFFORT_OF_SEARCH;
    for (int word = 0; word < crowd->words; word += CROWD_BLOCK_WORDS) {
        words |= (uint64_t)find_near(crowd, word / CROWD_BLOCK_WORDS, first, last, &near[word])
                 << word;
        crowd->effort += EFFORT_OF_BLOCK;
    }
    /* One flat loop: nested ones would cost a mispredicted branch for nearly every seat. */
    while (words) {
        const int word = __builtin_ctzll(words), seat = word * 64 + __builtin_ctzll(near[word]);
        near[word] &= near[word] - 1;
        words &= words - (near[word] == 0);
        crowd->effort++;
        if (!spheres_keep_apart(sphere, &crowd->spheres[seat], gap_m, crowd->frame_seconds))
            return false;
    }
    return true;
}

int crowd_empty_seat(const struct crowd *crowd)
{
    int word = 0;
    while (!~crowd->taken[word])
        word++;
    return word * 64 + __builtin_ctzll(~crowd->taken[word]);
}

void crowd_add(struct crowd *crowd, int seat, int id, const struct sphere *sphere)
{
    crowd->spheres[seat] = *sphere;
    crowd->ids[seat] = id;
    crowd->taken[seat / 64] |= UINT64_C(1) << seat % 64;
    crowd->words = MAX(crowd->words, seat / 64 + 1);
    crowd->count++;
    crowd->effort += EFFORT_OF_NOTING;
    note_path(crowd, seat);
}

void crowd_remove(struct crowd *crowd, int seat)
{
    crowd->ids[seat] = 0;
    crowd->taken[seat / 64] &= ~(UINT64_C(1) << seat % 64);
    crowd->count--;
    while (crowd->words > 0 && !crowd->taken[crowd->words - 1])
        crowd->words--;
}

int crowd_find(const struct crowd *crowd, int id)
{
    /* With no early way out, the loop is vectorised. */
    int found = -1;
    for (int seat = 0; seat < crowd->words * 64; seat++)
        found = crowd->ids[seat] == id ? seat : found;
    return found;
}
