/* The bridge's own descriptors. They wait in one epoll set, which is all that libwebsockets is told
 * of, so they stay ours to close. */
#pragma once

#include <stdbool.h>

typedef void event_handler(void *context);

struct event_source {
    event_handler *on_readable;
    void *context;
};

/* The loop is a descriptor, which is readable while any of its sources is; -1 on failure. */
int event_loop_open(void);

/* `descriptor` may be the -1 of a failed call. It leaves the loop when it is closed, which no
 * handler may do. Until then `source` must not move. */
bool event_loop_add(int loop, int descriptor, struct event_source *source,
                    event_handler *on_readable, void *context);

/* Calls the handlers of what is readable. It does not wait. */
void event_loop_dispatch(int loop);
