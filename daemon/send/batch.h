/* Datagrams for one destination, which leave in one system call. Main thread. */
#pragma once

#include "send/destination.h"

enum { BATCH_DATAGRAMS_MAX = 64 };

struct batch {
    int count;
    bool bundles;
    bool is_whole; /* none of it has had to be sent early */
    struct packet datagrams[BATCH_DATAGRAMS_MAX];
};

void batch_begin(struct batch *batch, bool bundles);

/* Adds an encoded message. A full batch is sent and emptied first. */
void batch_add(struct batch *batch, struct destination *destination, const uint8_t *bytes,
               size_t size);

/* Sends what it holds, and keeps that, so that it can be sent to another destination too. */
void batch_send(struct batch *batch, struct destination *destination);
