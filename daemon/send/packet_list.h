/* The datagrams of one chunk, or of one long reply, made on a worker and then sent bit by bit. */
#pragma once

#include "net/osc.h"

struct batch {
    int count, room;
    bool incomplete; /* memory ran out */
    struct packet *packets;
};

/* A message_sink, whose context is the batch. */
void batch_add(void *context, const struct message *message);
void batch_clear(struct batch *batch);
