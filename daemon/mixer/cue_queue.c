#include "mixer/cue_queue.h"

#include <stddef.h>

void cue_queue_init(struct cue_queue *queue)
{
    queue->count = 0;
    for (int i = 0; i < CUE_QUEUE_MAX; i++)
        queue->tickets[i].index = i;
}

static bool is_before(const struct cue_ticket *a, const struct cue_ticket *b)
{
    return a->frame != b->frame ? a->frame < b->frame : a->arrival < b->arrival;
}

void cue_queue_push(struct cue_queue *queue, const struct cue *cue)
{
    struct cue_ticket *heap = queue->tickets;
    int at = queue->count++;
    const struct cue_ticket ticket = {cue->frame, queue->arrivals++, heap[at].index};
    queue->cues[ticket.index] = *cue;
    for (; at && is_before(&ticket, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = ticket;
}

const struct cue *cue_queue_pop(struct cue_queue *queue, int64_t frame)
{
    struct cue_ticket *heap = queue->tickets;
    if (!queue->count || heap[0].frame >= frame)
        return NULL;
    const int index = heap[0].index, count = --queue->count;
    const struct cue_ticket last = heap[count];
    int at = 0;
    for (int child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    heap[count].index = index;
    return &queue->cues[index];
}
