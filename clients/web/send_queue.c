#include "web/send_queue.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { STREAM_BYTES_MAX = 16 << 10, BYTES_MAX = 8 << 20, FRAMES_AT_ONCE = 64 };

_Static_assert(STREAM_BYTES_MAX < BYTES_MAX, "streams alone never fill the queue");

struct frame {
    struct frame *next;
    size_t size;
    enum frame_kind kind;
    uint8_t bytes[]; /* after LWS_PRE, which libwebsockets needs for its header */
};

bool send_queue_add(struct send_queue *queue, enum frame_kind kind, const void *bytes, size_t size)
{
    if (kind == FRAME_STREAM && queue->stream_bytes > STREAM_BYTES_MAX)
        return true;
    struct frame *frame = queue->bytes < BYTES_MAX ? malloc(sizeof *frame + LWS_PRE + size) : NULL;
    if (!frame)
        return false;
    *frame = (struct frame){.size = size, .kind = kind};
    memcpy(frame->bytes + LWS_PRE, bytes, size);
    if (queue->first)
        queue->last->next = frame;
    else
        queue->first = frame;
    queue->last = frame;
    queue->bytes += sizeof *frame + size;
    if (kind == FRAME_STREAM)
        queue->stream_bytes += size;
    return true;
}

static void drop_first(struct send_queue *queue)
{
    struct frame *frame = queue->first;
    assert(frame && queue->bytes >= sizeof *frame + frame->size);
    queue->first = frame->next;
    queue->bytes -= sizeof *frame + frame->size;
    if (frame->kind == FRAME_STREAM)
        queue->stream_bytes -= frame->size;
    free(frame);
}

bool send_queue_write(struct send_queue *queue, struct lws *connection)
{
    for (int i = 0; i < FRAMES_AT_ONCE && queue->first; i++) {
        struct frame *frame = queue->first;
        if (i > 0 && lws_send_pipe_choked(connection))
            break;
        if (lws_write(connection, frame->bytes + LWS_PRE, frame->size,
                      frame->kind == FRAME_TEXT ? LWS_WRITE_TEXT : LWS_WRITE_BINARY) < 0)
            return false;
        drop_first(queue);
    }
    if (queue->first)
        lws_callback_on_writable(connection);
    return true;
}

void send_queue_clear(struct send_queue *queue)
{
    while (queue->first)
        drop_first(queue);
}
