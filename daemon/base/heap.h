/* A binary heap of things that wait for a frame: earliest first, and those of one frame in the
 * order in which they came. It allocates nothing, so the JACK thread may use it.
 *
 * The caller keeps two arrays of one capacity: the heap's entries, and its own items. The heap
 * hands out the items' indices, freed ones first, so only as much of either array is ever touched
 * as is needed at once. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

struct heap_entry {
    int64_t frame;
    uint64_t arrival;
    int item;
};

/* Zeroed, it is empty. The entries from `count` up to `items_used` hold the freed indices. */
struct heap {
    int count, items_used;
    uint64_t arrivals;
};

static inline bool heap_entry_is_before(const struct heap_entry *a, const struct heap_entry *b)
{
    if (a->frame != b->frame)
        return a->frame < b->frame;
    return a->arrival < b->arrival;
}

/* INT64_MAX when nothing waits. */
static inline int64_t heap_first_frame(const struct heap *heap, const struct heap_entry *entries)
{
    return heap->count ? entries[0].frame : INT64_MAX;
}

/* Returns the index of the item to fill in. The count must be below the capacity. */
static inline int heap_push(struct heap *heap, struct heap_entry *entries, int64_t frame)
{
    int at = heap->count++;
    if (at == heap->items_used)
        entries[at].item = heap->items_used++;
    const struct heap_entry added = {
        .frame = frame, .arrival = heap->arrivals++, .item = entries[at].item};
    while (at > 0) {
        const int parent = (at - 1) / 2;
        if (!heap_entry_is_before(&added, &entries[parent]))
            break;
        entries[at] = entries[parent];
        at = parent;
    }
    entries[at] = added;
    return added.item;
}

/* Takes out the first, and returns the index of its item, which the next push reuses. */
static inline int heap_pop(struct heap *heap, struct heap_entry *entries)
{
    assert(heap->count > 0);
    const int item = entries[0].item;
    const int count = --heap->count;
    const struct heap_entry last = entries[count];
    int at = 0;
    for (int child = 1; child < count; child = 2 * at + 1) {
        /* Which child is the earlier cannot be predicted; a sum needs no branch. */
        child += child + 1 < count && heap_entry_is_before(&entries[child + 1], &entries[child]);
        if (!heap_entry_is_before(&entries[child], &last))
            break;
        entries[at] = entries[child];
        at = child;
    }
    entries[at] = last;
    entries[count].item = item;
    return item;
}
