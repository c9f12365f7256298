/* All that a part can do to the world outside it: send events, cue sound, set a parameter. */
#pragma once

#include "base/ring.h"
#include "engine/automation.h"
#include "engine/probes.h"
#include "messages/cue.h"
#include "messages/engine_stats.h"
#include "messages/event.h"
#include "schema/demand.h"

struct outbox {
    struct ring *events, *cues;
    struct voices *voices;
    struct automation *automation; /* sets and glides parameters */
    struct engine_stats *engine_stats;
    struct probes *probes;       /* if set, streams go here and are not sent */
    const struct demand *demand; /* if set, a stream that is not in it is not sent */
    size_t streams_sent;
};

/* False if the message would go nowhere, so that working it out can be spared. */
static inline bool outbox_wants(const struct outbox *outbox, enum sent_id id)
{
    if (outbox->probes)
        return outbox->probes->first_of_row[id];
    return !outbox->demand || outbox->demand->taken[id] || sent_rows[id].kind != KIND_STREAM;
}

/* Events may come in any order of frames, and any time ahead. Those of one frame keep their order.
 * When the reader is far behind, streams are dropped and counted, to leave room for the rest. */
static inline void outbox_emit(struct outbox *outbox, const struct event *event)
{
    if (outbox->probes)
        probes_fill(outbox->probes, event);
    else if (!event_is_stream(event))
        ring_push(outbox->events, event);
    else if (!outbox_wants(outbox, event->sent))
        return;
    else if (ring_count(outbox->events) >= EVENT_BURST_MAX)
        outbox->engine_stats->streams_dropped++;
    else if (ring_push(outbox->events, event))
        outbox->streams_sent++;
}

static inline void outbox_cue(struct outbox *outbox, const struct cue *cue)
{
    ring_push(outbox->cues, cue);
}

/* Sends a message whose arguments are all numbers. */
#define OUTBOX_SEND(outbox, id, at_frame, ...)                                                 \
    (outbox_wants(outbox, id) ? outbox_emit(outbox, &(struct event){.sent = (id),              \
                                                                    .frame = (at_frame),       \
                                                                    .numbers = {__VA_ARGS__}}) \
                              : (void)0)

/* Answers a command with /fail. The reason is cut to LIVE_TEXT_SIZE. */
void outbox_refuse(struct outbox *outbox, int64_t frame, const struct command *command,
                   const char *format, ...) __attribute__((format(printf, 4, 5)));
