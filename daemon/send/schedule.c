#include "send/schedule.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/heap.h"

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

struct waiting_delivery {
    struct delivery delivery;
    struct held_event *held;
};

struct queue {
    struct heap heap;
    struct heap_entry entries[SHARES * SCHEDULE_DELIVERIES_MAX];
    struct waiting_delivery waiting[SHARES * SCHEDULE_DELIVERIES_MAX];
};

/* Freed elements are used first, so only as much of the arrays is ever touched as is needed at
 * once.
 */
struct schedule {
    int events_ever_used;
    struct held_event *free_events;
    struct share streams, others;
    struct queue lanes[LANE_COUNT];
    struct held_event events[SHARES * SCHEDULE_EVENTS_MAX];
};

struct schedule *schedule_new(void)
{
    return calloc(1, sizeof(struct schedule));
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
    for (int lane = 0; schedule && lane < LANE_COUNT; lane++) {
        const struct queue *queue = &schedule->lanes[lane];
        for (int i = 0; i < queue->heap.count; i++)
            let_go(schedule, queue->waiting[queue->entries[i].item].held);
    }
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
    for (int i = 0; i < count; i++) {
        struct queue *queue = &schedule->lanes[deliveries[i].lane];
        const int item = heap_push(&queue->heap, queue->entries, deliveries[i].due_frame);
        queue->waiting[item] = (struct waiting_delivery){deliveries[i], held};
    }
}

bool schedule_is_crowded(const struct schedule *schedule)
{
    return schedule->streams.events >= SCHEDULE_EVENTS_MAX / 4 * 3 ||
           schedule->streams.deliveries >= SCHEDULE_DELIVERIES_MAX / 4 * 3;
}

int64_t schedule_next_frame(const struct schedule *schedule, enum lane lane)
{
    return heap_first_frame(&schedule->lanes[lane].heap, schedule->lanes[lane].entries);
}

void schedule_skip(struct schedule *schedule, enum lane lane)
{
    struct queue *queue = &schedule->lanes[lane];
    let_go(schedule, queue->waiting[heap_pop(&queue->heap, queue->entries)].held);
}

const struct event *schedule_peek(struct schedule *schedule, enum lane lane, int64_t before_frame,
                                  struct delivery *delivery)
{
    const struct queue *queue = &schedule->lanes[lane];
    while (schedule_next_frame(schedule, lane) < before_frame) {
        const struct waiting_delivery *first = &queue->waiting[queue->entries[0].item];
        if (!first->held->withdrawn) {
            *delivery = first->delivery;
            return &first->held->event;
        }
        schedule_skip(schedule, lane);
    }
    return NULL;
}

void schedule_release(struct schedule *schedule, int64_t before_frame, schedule_sink *sink,
                      void *context)
{
    struct delivery delivery;
    for (const struct event *event;
         (event = schedule_peek(schedule, LANE_EVENTS, before_frame, &delivery));) {
        sink(context, event, &delivery);
        schedule_skip(schedule, LANE_EVENTS);
    }
}

void schedule_withdraw(struct schedule *schedule, int64_t from_frame)
{
    /* No stream hangs on a beat, and theirs is the long lane. */
    for (int lane = 0; lane < LANE_STREAMS; lane++) {
        const struct queue *queue = &schedule->lanes[lane];
        for (int i = 0; i < queue->heap.count; i++) {
            struct held_event *held = queue->waiting[queue->entries[i].item].held;
            if (held->event.timing == TIMING_ON_BEAT && held->event.frame >= from_frame)
                held->withdrawn = true;
        }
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
