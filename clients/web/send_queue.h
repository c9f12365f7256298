/* The frames that a WebSocket has yet to take. */
#pragma once

#include <libwebsockets.h>
#include <stdbool.h>

enum frame_kind {
    FRAME_TEXT,
    FRAME_OSC,
    FRAME_STREAM, /* OSC that the next frame of streams makes worthless */
};

struct send_queue {
    struct frame *first, *last;
    size_t bytes, stream_bytes;
};

/* Streams are left out while a few frames of them wait. False if the queue is full: its client
 * would miss something that is not sent again. */
bool send_queue_add(struct send_queue *queue, enum frame_kind kind, const void *bytes, size_t size);

/* Writes what the connection takes without waiting. False if it has failed. */
bool send_queue_write(struct send_queue *queue, struct lws *connection);

void send_queue_clear(struct send_queue *queue);
