/* The bridge's own descriptors. They wait in one epoll set, which is all that libwebsockets is told
 * of, so they stay ours to close. */
#pragma once

#include <stdbool.h>

struct watch {
    int descriptor;
    void (*readable)(void *context); /* NULL while closed */
    void *context;
};

/* Takes over the descriptor, which may be the -1 of a failed call. `watch` must not move. */
bool watch_open(struct watch *watch, int set, int descriptor, void (*readable)(void *context),
                void *context);

/* Never from within a `readable`. */
void watch_close(struct watch *watch);

/* Calls `readable` for what is ready. It does not wait. */
void event_loop_dispatch(int set);
