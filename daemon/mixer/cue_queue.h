/* Cues that wait for their frame. Those of one frame leave in the order in which they came. */
#pragma once

#include "base/heap.h"
#include "messages/cue.h"

/* While the queue is full, later cues stay in the ring. */
enum { CUE_QUEUE_MAX = 4096 };

struct cue_queue {
    struct heap heap;
    struct heap_entry entries[CUE_QUEUE_MAX];
    struct cue cues[CUE_QUEUE_MAX];
};

void cue_queue_init(struct cue_queue *queue);

/* The queue must not be full. */
void cue_queue_push(struct cue_queue *queue, const struct cue *cue);

/* Takes the earliest cue if it is before `frame`, else NULL. It is valid until the next push. */
const struct cue *cue_queue_pop(struct cue_queue *queue, int64_t frame);
