#include "mixer/cue_queue.h"

#include <stddef.h>

void cue_queue_init(struct cue_queue *queue)
{
    queue->heap = (struct heap){0};
}

void cue_queue_push(struct cue_queue *queue, const struct cue *cue)
{
    assert(queue->heap.count < CUE_QUEUE_MAX);
    queue->cues[heap_push(&queue->heap, queue->entries, cue->frame)] = *cue;
}

const struct cue *cue_queue_pop(struct cue_queue *queue, int64_t frame)
{
    if (heap_first_frame(&queue->heap, queue->entries) >= frame)
        return NULL;
    return &queue->cues[heap_pop(&queue->heap, queue->entries)];
}
