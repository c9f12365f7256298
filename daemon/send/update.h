/* One update of the streams on its way to the network. It is shaped and encoded once for all the
 * destinations that share a rewrite, and sent to one at a time, so that events can go between. Main
 * thread. */
#pragma once

#include "send/batch.h"
#include "send/schedule.h"

/* Further messages of the same frame make an update of their own. */
enum { UPDATE_MESSAGES_MAX = 1024 };

struct update_message {
    struct event event;
    struct recipients recipients;
    bool is_chosen; /* for the destination in hand */
    bool is_shaped;
    size_t start, end; /* of what it has become, in `shaped` */
};

/* Zeroed, it is empty. */
struct update {
    int count;
    struct recipients recipients;  /* of any of its messages */
    const struct rewrite *rewrite; /* that `shaped` was made with */
    struct {
        uint8_t *bytes; /* encoded messages, each after its size_t */
        size_t size, room;
        bool incomplete;
    } shaped;
    struct batch batch;
    bool batch_is_reusable; /* it holds all of the chosen messages */
    struct update_message messages[UPDATE_MESSAGES_MAX];
};

/* Empties it for the next frame. */
void update_begin(struct update *update);
void update_add(struct update *update, const struct event *event, struct recipients recipients);

/* Sends a destination its part. */
void update_send(struct update *update, struct destination *destination);

/* After a rewrite has changed. */
void update_forget_shapes(struct update *update);
void update_clear(struct update *update);
