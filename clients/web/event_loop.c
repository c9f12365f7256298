#include "web/event_loop.h"

#include <assert.h>
#include <sys/epoll.h>

enum { READY_AT_ONCE = 64 };

int event_loop_open(void)
{
    return epoll_create1(EPOLL_CLOEXEC);
}

bool event_loop_add(int loop, int descriptor, struct event_source *source,
                    event_handler *on_readable, void *context)
{
    assert(on_readable);
    if (descriptor < 0)
        return false;
    *source = (struct event_source){.on_readable = on_readable, .context = context};
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = source};
    return epoll_ctl(loop, EPOLL_CTL_ADD, descriptor, &event) == 0;
}

void event_loop_dispatch(int loop)
{
    struct epoll_event ready[READY_AT_ONCE];
    const int count = epoll_wait(loop, ready, READY_AT_ONCE, 0);
    for (int i = 0; i < count; i++) {
        const struct event_source *source = ready[i].data.ptr;
        source->on_readable(source->context);
    }
}
