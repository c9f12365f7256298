/* The ring between two threads, and the schedule of events. */
#include "support/unit.h"

#include <pthread.h>
#include <sched.h>

#include "base/random.h"
#include "base/ring.h"
#include "send/schedule.h"

enum { ITEMS = 200000 };

static void *write_items(void *ring)
{
    for (int item = 0; item < ITEMS; item++) {
        while (!ring_room(ring))
            sched_yield();
        ring_push(ring, &item);
    }
    return NULL;
}

static void a_ring_keeps_order_between_threads(void **state)
{
    struct ring *ring = ring_new(sizeof(int), 4096);
    pthread_t writer;
    (void)state;
    assert_int_equal(pthread_create(&writer, NULL, write_items, ring), 0);
    for (int expected = 0, item; expected < ITEMS; expected++) {
        while (!ring_pop(ring, &item))
            sched_yield();
        assert_int_equal(item, expected);
    }
    pthread_join(writer, NULL);
    assert_int_equal(ring_drops(ring), 0);
    ring_free(ring);
}

static void a_full_ring_drops_the_newest_and_counts(void **state)
{
    struct ring *ring = ring_new(sizeof(int), 4);
    (void)state;
    for (int item = 0; item < 7; item++)
        assert_int_equal(ring_push(ring, &item), item < 4);
    assert_int_equal(ring_drops(ring), 3);
    assert_int_equal(*(const int *)ring_peek(ring), 0);
    ring_free(ring);
}

struct seen {
    int count;
    struct event last;
};

static void check_order(void *context, const struct event *event, const struct delivery *delivery)
{
    struct seen *seen = context;
    assert_true(delivery->recipients.log);
    assert_true(event->frame > seen->last.frame ||
                (event->frame == seen->last.frame && event->numbers[0] > seen->last.numbers[0]));
    assert_false(event->timing == TIMING_ON_BEAT && event->frame >= 50);
    assert_string_equal(event->texts[0], "kept");
    seen->last = *event;
    seen->count++;
}

static void events_leave_in_order_unless_withdrawn(void **state)
{
    struct schedule *schedule = schedule_new();
    struct random random = random_stream(4, "schedule");
    struct seen seen = {.last.frame = -1};
    int expected = 0;
    (void)state;
    for (int i = 0; i < SCHEDULE_EVENTS_MAX + 5; i++) {
        char text[] = "kept";
        const struct event event = {random_below(&random, 100), .sent = SENT_BEAT_TICK,
                                    .timing = i % 3 ? TIMING_DUE : TIMING_ON_BEAT, .texts = {text},
                                    .numbers = {i}};
        schedule_add(schedule, &event, &(struct delivery){event.frame, {.log = true}}, 1);
        text[0] = '\0';
        expected += i < SCHEDULE_EVENTS_MAX && (i % 3 || event.frame < 50);
    }
    schedule_withdraw(schedule, 50);
    schedule_release(schedule, 30, check_order, &seen);
    assert_int_equal(schedule_next_frame(schedule, LANE_EVENTS), 30);
    schedule_release(schedule, INT64_MAX, check_order, &seen);
    assert_int_equal(seen.count, expected);
    assert_int_equal(schedule_event_drops(schedule), 5);
    schedule_free(schedule);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ring_keeps_order_between_threads),
        cmocka_unit_test(a_full_ring_drops_the_newest_and_counts),
        cmocka_unit_test(events_leave_in_order_unless_withdrawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
