#include "web/event_loop.h"

#include <sys/epoll.h>
#include <unistd.h>

enum { READY_AT_ONCE = 64 };

bool watch_open(struct watch *watch, int set, int descriptor, void (*readable)(void *context),
                void *context)
{
    if (descriptor < 0)
        return false;
    *watch = (struct watch){descriptor, readable, context};
    return epoll_ctl(set, EPOLL_CTL_ADD, descriptor,
                     &(struct epoll_event){.events = EPOLLIN, .data.ptr = watch}) == 0;
}

void watch_close(struct watch *watch)
{
    if (watch->readable)
        close(watch->descriptor);
    *watch = (struct watch){0};
}

void event_loop_dispatch(int set)
{
    struct epoll_event ready[READY_AT_ONCE];
    const int count = epoll_wait(set, ready, READY_AT_ONCE, 0);
    for (int i = 0; i < count; i++) {
        const struct watch *watch = ready[i].data.ptr;
        watch->readable(watch->context);
    }
}
