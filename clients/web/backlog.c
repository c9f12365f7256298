#include "web/backlog.h"

#include <stdlib.h>
#include <string.h>

enum { STREAM_BYTES_MAX = 16 << 10, BYTES_MAX = 8 << 20, FRAMES_AT_ONCE = 64 };

struct frame {
    struct frame *next;
    size_t size;
    enum frame_kind kind;
    uint8_t bytes[]; /* after LWS_PRE, which libwebsockets needs for its header */
};

bool backlog_add(struct backlog *backlog, enum frame_kind kind, const void *bytes, size_t size)
{
    if (kind == FRAME_STREAM && backlog->stream_bytes > STREAM_BYTES_MAX)
        return true;
    struct frame *frame =
        backlog->bytes < BYTES_MAX ? malloc(sizeof *frame + LWS_PRE + size) : NULL;
    if (!frame)
        return false;
    *frame = (struct frame){NULL, size, kind};
    memcpy(frame->bytes + LWS_PRE, bytes, size);
    *(backlog->first ? &backlog->last->next : &backlog->first) = frame;
    backlog->last = frame;
    backlog->bytes += sizeof *frame + size;
    backlog->stream_bytes += kind == FRAME_STREAM ? size : 0;
    return true;
}

static void drop_first(struct backlog *backlog)
{
    struct frame *frame = backlog->first;
    backlog->first = frame->next;
    backlog->bytes -= sizeof *frame + frame->size;
    backlog->stream_bytes -= frame->kind == FRAME_STREAM ? frame->size : 0;
    free(frame);
}

bool backlog_write(struct backlog *backlog, struct lws *connection)
{
    for (int i = 0; i < FRAMES_AT_ONCE && backlog->first; i++) {
        struct frame *frame = backlog->first;
        if (i > 0 && lws_send_pipe_choked(connection))
            break;
        if (lws_write(connection, frame->bytes + LWS_PRE, frame->size,
                      frame->kind == FRAME_TEXT ? LWS_WRITE_TEXT : LWS_WRITE_BINARY) < 0)
            return false;
        drop_first(backlog);
    }
    if (backlog->first)
        lws_callback_on_writable(connection);
    return true;
}

void backlog_clear(struct backlog *backlog)
{
    while (backlog->first)
        drop_first(backlog);
}
