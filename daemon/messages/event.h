/* What the engine tells the main thread: mostly a message, and the frame at which it is due. */
#pragma once

#include "schema/command.h"
#include "schema/sent.h"

enum { EVENT_NUMBERS_MAX = 32, EVENT_TEXTS_MAX = 2 };

/* One command or hop never sends more than a burst of events. Streams enter the ring only while it
 * holds less than one burst, so the rest is kept for what must arrive. */
enum { EVENT_BURST_MAX = 16384, EVENT_RING_ITEMS = 4 * EVENT_BURST_MAX };

enum event_kind {
    EVENT_MESSAGE,  /* the row `sent`, with `numbers` and `texts` */
    EVENT_WITHDRAW, /* messages timed ON_BEAT, from `frame` on, are not to be sent after all */
    EVENT_VALUE,   /* `slot` holds `value`: a change. With a `peer`, that one has asked for the slot
                    */
    EVENT_REFUSAL, /* `command`, for the member `slot`, failed; value.text says why */
    EVENT_MEMBERS, /* a COMMAND_ADOPT has begun: slots from here on belong to its members */
    EVENT_PAYLOAD, /* `command` is done, and its `payload` comes back; see below */
    EVENT_RATE,    /* from here on, frames are counted at `slot` Hz */
};

/* After COMMAND_ADOPT the payload is the engine config that is now in force. The pools of the one
 * before are needed until the mixer has passed `frame`. */

enum event_timing {
    TIMING_DUE,     /* sent at its frame; a target's offset can move it as far as it is known */
    TIMING_ON_BEAT, /* the same, but it hangs on a predicted beat and can be withdrawn */
    TIMING_HEARD,   /* it has happened: sent at once */
};

struct event {
    int64_t frame;
    enum event_kind kind;
    enum event_timing timing;
    enum sent_id sent;
    struct peer peer;         /* of a reply; PEER_NOBODY sends it to all */
    bool is_forecast;         /* for those with a negative offset alone */
    uint16_t skipped_groups;  /* as below, for the subscribers' offset groups */
    uint64_t skipped_targets; /* a bit for each member that gets a forecast in its place */
    /* The row's s arguments, in order: literals, or a pool's own strings. */
    const char *texts[EVENT_TEXTS_MAX];
    union {
        /* The row's i and f arguments, in order. Integers stay below COUNTER_WRAP. */
        float numbers[EVENT_NUMBERS_MAX];
        struct {
            struct value value;
            int slot;
            enum command_id command;
            void *payload;
        };
    };
    /* The row's s argument where `texts` has none, for text made on the spot. In a row of a
     * section, it is instead the member's name. */
    char name[NAME_SIZE];
};

/* Whether it is part of a frame of streams, which a later frame makes good if it is dropped. */
static inline bool event_is_stream(const struct event *event)
{
    return event->kind == EVENT_MESSAGE && event->peer.kind == PEER_NOBODY &&
           sent_rows[event->sent].kind == KIND_STREAM;
}
