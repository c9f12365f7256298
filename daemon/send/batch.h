/* The messages of one update, packed into datagrams that leave in one system call. Main thread. */
#pragma once

#include "net/udp.h"
#include "send/destination.h"

enum { BATCH_MESSAGES_MAX = UDP_RUNS_MAX, BATCH_BYTES_MAX = 32768 };

struct batch {
    bool bundles;
    bool is_whole; /* none of it has had to be sent early */

    int count;
    size_t starts[BATCH_MESSAGES_MAX + 1]; /* of each message in `messages`, and the end */
    uint8_t messages[BATCH_BYTES_MAX];

    int run_count; /* 0 until it is packed */
    struct udp_run runs[BATCH_MESSAGES_MAX];
    uint8_t packed[BATCH_BYTES_MAX + BATCH_MESSAGES_MAX * (OSC_BUNDLE_HEAD_BYTES + OSC_SIZE_BYTES)];
};

void batch_begin(struct batch *batch, bool bundles);

/* Adds an encoded message. A full batch is sent and emptied first. */
void batch_add(struct batch *batch, struct destination *destination, const uint8_t *bytes,
               size_t size);

/* Sends what it holds, and keeps that, so that it can be sent to another destination too. */
void batch_send(struct batch *batch, struct destination *destination);
