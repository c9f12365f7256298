#include "base/ring.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE_BYTES = 64 };

struct ring {
    size_t item_bytes, capacity;
    unsigned char *items;
    size_t origin; /* the position that lies in the first item; it moves only while the ring is
                      empty */
    atomic_size_t written;
    _Atomic uint64_t drops;
    char apart[CACHE_LINE_BYTES]; /* keeps the reader's counter off the writer's cache line */
    atomic_size_t read;
};

struct ring *ring_new(size_t item_bytes, size_t capacity)
{
    assert(capacity && !(capacity & (capacity - 1)));
    struct ring *ring = calloc(1, sizeof *ring);
    if (!ring)
        return NULL;
    ring->item_bytes = item_bytes;
    ring->capacity = capacity;
    ring->items = calloc(capacity, item_bytes);
    if (!ring->items) {
        free(ring);
        return NULL;
    }
    return ring;
}

void ring_free(struct ring *ring)
{
    if (ring)
        free(ring->items);
    free(ring);
}

static unsigned char *item_at(const struct ring *ring, size_t position)
{
    return ring->items + ((position - ring->origin) & (ring->capacity - 1)) * ring->item_bytes;
}

size_t ring_room(const struct ring *ring)
{
    return ring->capacity - (atomic_load_explicit(&ring->written, memory_order_relaxed) -
                             atomic_load_explicit(&ring->read, memory_order_acquire));
}

size_t ring_count(const struct ring *ring)
{
    return ring->capacity - ring_room(ring);
}

size_t ring_pushes(const struct ring *ring)
{
    return atomic_load_explicit(&ring->written, memory_order_relaxed);
}

bool ring_push(struct ring *ring, const void *item)
{
    const size_t room = ring_room(ring);
    if (!room) {
        atomic_fetch_add_explicit(&ring->drops, 1, memory_order_relaxed);
        return false;
    }
    const size_t written = atomic_load_explicit(&ring->written, memory_order_relaxed);
    /* Starting again whenever it can keeps most of a large ring out of memory and cache. */
    if (room == ring->capacity)
        ring->origin = written;
    memcpy(item_at(ring, written), item, ring->item_bytes);
    atomic_store_explicit(&ring->written, written + 1, memory_order_release);
    return true;
}

const void *ring_peek(struct ring *ring)
{
    const size_t read = atomic_load_explicit(&ring->read, memory_order_relaxed);
    if (read == atomic_load_explicit(&ring->written, memory_order_acquire))
        return NULL;
    return item_at(ring, read);
}

void ring_skip(struct ring *ring)
{
    const size_t read = atomic_load_explicit(&ring->read, memory_order_relaxed);
    atomic_store_explicit(&ring->read, read + 1, memory_order_release);
}

bool ring_pop(struct ring *ring, void *item)
{
    const void *oldest = ring_peek(ring);
    if (!oldest)
        return false;
    memcpy(item, oldest, ring->item_bytes);
    ring_skip(ring);
    return true;
}

uint64_t ring_drops(const struct ring *ring)
{
    return atomic_load_explicit(&ring->drops, memory_order_relaxed);
}

void ring_pin(struct ring *ring)
{
    const size_t bytes = ring->capacity * ring->item_bytes;
    if (mlock(ring->items, bytes) != 0)
        memset(ring->items, 0, bytes);
}
