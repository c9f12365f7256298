#include "send/schedule.h"

#include <stdlib.h>
#include <string.h>

struct held_event {
    struct event event;
    int deliveries; /* that still wait */
    bool withdrawn;
    struct held_event *next_free;
};

struct entry {
    struct delivery delivery;
    uint64_t order;
    struct held_event *held;
};

/* Freed places are used first, so only as much of the arrays is ever touched as is needed at once.
 */
struct schedule {
    int entry_count, events_ever_used;
    struct held_event *free_events;
    uint64_t next_order, drops;
    struct entry heap[SCHEDULE_DELIVERIES_MAX];
    struct held_event events[SCHEDULE_EVENTS_MAX];
};

struct schedule *schedule_new(void)
{
    return calloc(1, sizeof(struct schedule));
}

static bool comes_before(const struct entry *a, const struct entry *b)
{
    if (a->delivery.due_frame != b->delivery.due_frame)
        return a->delivery.due_frame < b->delivery.due_frame;
    return a->order < b->order;
}

static void heap_push(struct schedule *schedule, struct entry entry)
{
    struct entry *heap = schedule->heap;
    int at = schedule->entry_count++;
    for (; at && comes_before(&entry, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

static struct entry heap_pop(struct schedule *schedule)
{
    struct entry *heap = schedule->heap;
    const int count = --schedule->entry_count;
    const struct entry first = heap[0], last = heap[count];
    int at = 0;
    for (int child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && comes_before(&heap[child + 1], &heap[child]);
        if (!comes_before(&heap[child], &last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

static void let_go(struct schedule *schedule, struct held_event *held)
{
    if (--held->deliveries)
        return;
    for (int i = 0; i < EVENT_TEXTS_MAX; i++)
        free((void *)held->event.texts[i]);
    held->next_free = schedule->free_events;
    schedule->free_events = held;
}

void schedule_free(struct schedule *schedule)
{
    for (int i = 0; schedule && i < schedule->entry_count; i++)
        let_go(schedule, schedule->heap[i].held);
    free(schedule);
}

void schedule_add(struct schedule *schedule, const struct event *event,
                  const struct delivery *deliveries, int count)
{
    struct held_event *held = schedule->free_events;
    if (count > SCHEDULE_DELIVERIES_MAX - schedule->entry_count ||
        (!held && schedule->events_ever_used == SCHEDULE_EVENTS_MAX)) {
        schedule->drops++;
        return;
    }
    if (held)
        schedule->free_events = held->next_free;
    else
        held = &schedule->events[schedule->events_ever_used++];
    *held = (struct held_event){*event, count};
    for (int i = 0; i < EVENT_TEXTS_MAX; i++)
        held->event.texts[i] = event->texts[i] ? strdup(event->texts[i]) : NULL;
    for (int i = 0; i < count; i++)
        heap_push(schedule, (struct entry){deliveries[i], schedule->next_order++, held});
}

int64_t schedule_next_frame(const struct schedule *schedule)
{
    return schedule->entry_count ? schedule->heap[0].delivery.due_frame : INT64_MAX;
}

void schedule_release(struct schedule *schedule, int64_t before_frame, schedule_sink *sink,
                      void *context)
{
    while (schedule_next_frame(schedule) < before_frame) {
        const struct entry entry = heap_pop(schedule);
        if (!entry.held->withdrawn)
            sink(context, &entry.held->event, entry.delivery.recipients);
        let_go(schedule, entry.held);
    }
}

void schedule_withdraw(struct schedule *schedule, int64_t from_frame)
{
    for (int i = 0; i < schedule->entry_count; i++) {
        struct held_event *held = schedule->heap[i].held;
        held->withdrawn |= held->event.timing == TIMING_ON_BEAT && held->event.frame >= from_frame;
    }
}

uint64_t schedule_drops(const struct schedule *schedule)
{
    return schedule->drops;
}
