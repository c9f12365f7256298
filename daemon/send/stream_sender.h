/* Takes the streams that are due from the schedule, and sends them a destination at a time. It
 * sheds whole updates: those that have gone stale, and those past a destination's share. Main
 * thread. */
#pragma once

#include "send/server_time.h"
#include "send/update.h"

/* Streams get this much of a core, so that they alone never cost the thread its priority. */
#define STREAMS_CORE_SHARE 0.4

/* Starts zeroed, but for the first two. */
struct stream_sender {
    struct schedule *schedule;
    const struct server_time *time;
    int64_t newest_frame; /* that has been scheduled */
    double overloaded_until_s;
    bool sheds_all;     /* the newest frame is not held for anyone but the log */
    bool sheds_delayed; /* it is not held for those with an offset */
    bool is_sending;    /* some destination may still be owed `update` */
    uint64_t shed_messages;
    struct update update;
};

/* Streams have used up their share. For a while each destination gets an equal part of it, so the
 * costly ones get fewer updates. */
void stream_sender_note_overload(struct stream_sender *sender);

/* Call it for each stream before that is scheduled. It then says which targets to schedule it for.
 */
void stream_sender_note_frame(struct stream_sender *sender, struct destination *const *destinations,
                              int count, int64_t frame);
bool stream_sender_sheds(const struct stream_sender *sender, float offset_ms);
bool stream_sender_admits(struct stream_sender *sender, struct destination *target,
                          float offset_ms);

/* Sends one destination its part of the earliest update that is due before a frame, or sheds one
 * update. False if there was nothing to do. */
bool stream_sender_step(struct stream_sender *sender, struct destination *const *destinations,
                        int count, int64_t before_frame);

/* When it next has work; INT64_MAX for never. */
int64_t stream_sender_next_frame(const struct stream_sender *sender);
