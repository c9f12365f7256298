/* Datagrams for one destination, which leave in one system call. Main thread. */
#pragma once

#include "send/destination.h"

enum { BATCH_DATAGRAMS_MAX = 64 };

struct batch {
    int count;
    struct packet datagrams[BATCH_DATAGRAMS_MAX];
};

/* Adds an encoded message, in a bundle if the destination takes those. A full batch is sent. */
void batch_add(struct batch *batch, struct destination *destination, const uint8_t *bytes,
               size_t size);

/* Sends the rest, and leaves the batch empty for the next destination. */
void batch_send(struct batch *batch, struct destination *destination);
