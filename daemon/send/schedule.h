/* Events that wait for their time, earliest first; those of one time keep their order. Main thread.
 */
#pragma once

#include "messages/event.h"

/* Who is to be sent an event at one time. Offsets can give an event several. */
struct recipients {
    uint64_t targets;     /* a bit for each member */
    uint32_t regroupings; /* the router's count when the groups below were chosen */
    uint16_t groups;      /* a bit for each offset group of subscribers */
    bool log;
};

/* Each lane keeps its own order, and an earlier lane overtakes a later one. The log has everything
 * in the first. */
enum lane { LANE_EVENTS, LANE_SPHERES, LANE_STREAMS, LANE_COUNT };

struct delivery {
    int64_t due_frame;
    struct recipients recipients;
    enum lane lane;
};

/* Streams and other events each have this much room, so neither can crowd the other out. What does
 * not fit is dropped and counted. */
enum { SCHEDULE_EVENTS_MAX = 1 << 16, SCHEDULE_DELIVERIES_MAX = 1 << 19 };

struct schedule;

struct schedule *schedule_new(void);
void schedule_free(struct schedule *schedule);

/* Copies the event and its texts. */
void schedule_add(struct schedule *schedule, const struct event *event,
                  const struct delivery *deliveries, int count);

/* Whether streams take up three quarters of their room or more. */
bool schedule_is_crowded(const struct schedule *schedule);

/* INT64_MAX when nothing waits. */
int64_t schedule_next_frame(const struct schedule *schedule, enum lane lane);

/* The first of a lane, or NULL unless it is due before a frame. It lasts until it is skipped. */
const struct event *schedule_peek(struct schedule *schedule, enum lane lane, int64_t before_frame,
                                  struct delivery *delivery);
void schedule_skip(struct schedule *schedule, enum lane lane);

typedef void schedule_sink(void *context, const struct event *event,
                           const struct delivery *delivery);

/* Hands on all of the first lane that is due before a frame. */
void schedule_release(struct schedule *schedule, int64_t before_frame, schedule_sink *sink,
                      void *context);

/* Drops the events timed ON_BEAT from a frame on. */
void schedule_withdraw(struct schedule *schedule, int64_t from_frame);

uint64_t schedule_event_drops(const struct schedule *schedule);
uint64_t schedule_stream_drops(const struct schedule *schedule);
