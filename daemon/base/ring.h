/* A queue of equal items from one writing thread to one reading thread. It never blocks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/realtime.h"

struct ring;

/* `capacity` is a power of two. Returns NULL when memory is short. */
struct ring *ring_new(size_t item_bytes, size_t capacity);
void ring_free(struct ring *ring);

/* The writer's side. A full ring refuses the item and counts the drop. */
bool ring_push(struct ring *ring, const void *item) REALTIME;
size_t ring_room(const struct ring *ring) REALTIME;
size_t ring_count(const struct ring *ring) REALTIME;
size_t ring_pushes(const struct ring *ring) REALTIME; /* ever, and free to wrap */

/* The reader's side. `ring_peek` lends the oldest item until `ring_skip`; NULL when empty. */
const void *ring_peek(struct ring *ring) REALTIME;
void ring_skip(struct ring *ring) REALTIME;
bool ring_pop(struct ring *ring, void *item) REALTIME;

/* Any thread. */
uint64_t ring_drops(const struct ring *ring);

/* Brings the ring's memory in and, where limits allow, keeps it there. Before it is used. */
void ring_pin(struct ring *ring);
