#include "send/stream_sender.h"

#include "base/cpu_budget.h"
#include "base/numbers.h"

/* Longer than JACK's longest period, whose updates all come at once. */
#define STALE_S 0.25
#define OVERLOAD_HOLD_S 2.0
/* Less than all of it, so that a backlog drains. */
#define SHARED_OUT (0.75 * STREAMS_CORE_SHARE)
/* An update can come in parts, so its cost follows the larger ones. */
#define COST_DECAY 0.8

void stream_sender_note_overload(struct stream_sender *sender)
{
    sender->overloaded_until_s = sender->time->steady_s + OVERLOAD_HOLD_S;
}

static bool is_overloaded(const struct stream_sender *sender)
{
    return sender->time->steady_s < sender->overloaded_until_s;
}

/* The newest update is never stale, however late it is. */
static bool is_stale(const struct stream_sender *sender, int64_t due_frame)
{
    const int64_t newer_frame = MIN(sender->time->frame, sender->newest_frame);
    return (double)(newer_frame - due_frame) > STALE_S * sender->time->rate_hz;
}

void stream_sender_note_frame(struct stream_sender *sender, struct destination *const *destinations,
                              int count, int64_t frame)
{
    if (frame == sender->newest_frame)
        return;
    sender->newest_frame = frame;
    const bool overloaded = is_overloaded(sender);
    /* Clearing out stale updates is work too. If new ones came faster, none would ever be fresh. */
    const int64_t first_due_frame = schedule_next_frame(sender->schedule, LANE_STREAMS);
    sender->sheds_all =
        overloaded && first_due_frame < INT64_MAX && is_stale(sender, first_due_frame);
    sender->sheds_delayed = schedule_is_crowded(sender->schedule);
    for (int i = 0; i < count; i++)
        destinations[i]->fair_interval_s =
            overloaded ? destinations[i]->update_cost_s * count / SHARED_OUT : 0;
}

static bool takes_frame(struct stream_sender *sender, struct destination *destination,
                        int64_t frame, int messages)
{
    const bool takes = destination_takes_frame(destination, (double)frame / sender->time->rate_hz);
    if (!takes && destination->fair_interval_s > destination->stream_interval_s)
        sender->shed_messages += messages;
    return takes;
}

bool stream_sender_sheds(const struct stream_sender *sender, float offset_ms)
{
    return sender->sheds_all || (offset_ms > 0 && sender->sheds_delayed);
}

bool stream_sender_admits(struct stream_sender *sender, struct destination *target, float offset_ms)
{
    if (stream_sender_sheds(sender, offset_ms)) {
        sender->shed_messages++;
        return false;
    }
    return takes_frame(sender, target, sender->newest_frame, 1);
}

/* Gathers the earliest update, but for what is stale. False if none is due. */
static bool gather(struct stream_sender *sender, int64_t before_frame)
{
    struct update *update = &sender->update;
    struct delivery delivery;
    const struct event *event =
        schedule_peek(sender->schedule, LANE_STREAMS, before_frame, &delivery);
    if (!event)
        return false;
    const int64_t frame = event->frame;
    update_begin(update);
    while (event && event->frame == frame && update->count < UPDATE_MESSAGES_MAX) {
        if (is_stale(sender, delivery.due_frame))
            sender->shed_messages++;
        else
            update_add(update, event, delivery.recipients);
        schedule_skip(sender->schedule, LANE_STREAMS);
        event = schedule_peek(sender->schedule, LANE_STREAMS, before_frame, &delivery);
    }
    return true;
}

static void owe_update(struct stream_sender *sender, struct destination *const *destinations,
                       int count)
{
    const struct update *update = &sender->update;
    const int64_t frame = update->messages[0].event.frame;
    for (int i = 0; i < count; i++) {
        struct destination *destination = destinations[i];
        /* A target's updates were thinned as they were scheduled. */
        destination->is_owed_update = destination_is_among(destination, update->recipients) &&
                                      (destination->kind == DESTINATION_TARGET ||
                                       takes_frame(sender, destination, frame, update->count));
    }
    sender->is_sending = true;
}

/* Those that share the shape in hand come first. */
static struct destination *next_owed(const struct stream_sender *sender,
                                     struct destination *const *destinations, int count)
{
    struct destination *other = NULL;
    for (int i = 0; i < count; i++) {
        if (!destinations[i]->is_owed_update)
            continue;
        if (destinations[i]->rewrite == sender->update.rewrite)
            return destinations[i];
        if (!other)
            other = destinations[i];
    }
    return other;
}

/* Reading the thread's CPU time is a system call, so costs are noted only while they count. */
static void send_and_note_cost(struct update *update, struct destination *destination)
{
    const double began_s = thread_cpu_s();
    update_send(update, destination);
    const double cost_s = thread_cpu_s() - began_s;
    destination->update_cost_s = MAX(cost_s, COST_DECAY * destination->update_cost_s);
}

bool stream_sender_step(struct stream_sender *sender, struct destination *const *destinations,
                        int count, int64_t before_frame)
{
    if (!sender->is_sending) {
        if (!gather(sender, before_frame))
            return false;
        if (!sender->update.count)
            return true;
        owe_update(sender, destinations, count);
    }
    struct destination *destination = next_owed(sender, destinations, count);
    sender->is_sending = destination != NULL;
    if (destination) {
        destination->is_owed_update = false;
        if (is_overloaded(sender))
            send_and_note_cost(&sender->update, destination);
        else
            update_send(&sender->update, destination);
    }
    return true;
}

int64_t stream_sender_next_frame(const struct stream_sender *sender)
{
    return sender->is_sending ? sender->time->frame
                              : schedule_next_frame(sender->schedule, LANE_STREAMS);
}
