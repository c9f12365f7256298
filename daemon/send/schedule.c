#include "send/schedule.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* What one kind of event takes up. */
struct share {
    int events, deliveries;
    uint64_t drops;
};

enum { SHARES = 2 };

struct held_event {
    struct event event;
    struct share *share;
    int deliveries; /* that still wait */
    bool withdrawn;
    struct held_event *next_free;
};

struct entry {
    struct delivery delivery;
    uint64_t order;
    struct held_event *held;
};

/* Freed elements are used first, so only as much of the arrays is ever touched as is needed at
 * once.
 */
struct schedule {
    int entry_count, events_ever_used;
    struct held_event *free_events;
    uint64_t next_order;
    struct share streams, others;
    struct entry heap[SHARES * SCHEDULE_DELIVERIES_MAX];
    struct held_event events[SHARES * SCHEDULE_EVENTS_MAX];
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
    held->share->deliveries--;
    if (--held->deliveries)
        return;
    held->share->events--;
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
    struct share *share = event_is_stream(event) ? &schedule->streams : &schedule->others;
    assert(count > 0);
    if (share->events == SCHEDULE_EVENTS_MAX ||
        share->deliveries + count > SCHEDULE_DELIVERIES_MAX) {
        share->drops++;
        return;
    }
    share->events++;
    share->deliveries += count;
    struct held_event *held = schedule->free_events;
    if (held)
        schedule->free_events = held->next_free;
    else
        held = &schedule->events[schedule->events_ever_used++];
    *held = (struct held_event){.event = *event, .share = share, .deliveries = count};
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
            sink(context, &entry.held->event, &entry.delivery);
        let_go(schedule, entry.held);
    }
}

void schedule_withdraw(struct schedule *schedule, int64_t from_frame)
{
    for (int i = 0; i < schedule->entry_count; i++) {
        struct held_event *held = schedule->heap[i].held;
        if (held->event.timing == TIMING_ON_BEAT && held->event.frame >= from_frame)
            held->withdrawn = true;
    }
}

uint64_t schedule_event_drops(const struct schedule *schedule)
{
    return schedule->others.drops;
}

uint64_t schedule_stream_drops(const struct schedule *schedule)
{
    return schedule->streams.drops;
}
