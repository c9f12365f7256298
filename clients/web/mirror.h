/* What the bridge knows of the daemon: whether it is there, its names, and the latest values. */
#pragma once

#include <jansson.h>

#include "schema/parameter.h"
#include "web/line.h"

struct members {
    int counts[SCOPE_COUNT];
    char names[SCOPE_COUNT][MEMBERS_MAX][NAME_SIZE];
};

struct mirror {
    /* A subscription also hears the /done of other clients, so /list has a line to itself. */
    struct line subscription, listing;
    struct members members, members_arriving;
    json_t *values; /* for each address, an array */
    bool present, list_owed, opened_anew;
    int silent_seconds;

    /* Told of each value and event, and of each change to the address space. */
    message_sink *heard;
    void (*changed)(void *context);
    void *context;
};

/* The caller zeroes the mirror, and sets `heard`, `changed` and `context`. `mirror_close` follows,
 * whether or not this succeeds. */
bool mirror_open(struct mirror *mirror, int watch_set, const struct peer *daemon,
                 struct error *error);
void mirror_close(struct mirror *mirror);

/* Once a second. */
void mirror_poll(struct mirror *mirror);
