/* The datagrams of one chunk, or of one long reply, made on a worker and then sent bit by bit by
 * the main thread. */
#pragma once

#include "net/osc.h"

struct packet_list {
    int count, room;
    bool incomplete; /* memory ran out */
    struct packet *packets;
};

/* A message_sink, whose context is the list. */
void packet_list_add(void *context, const struct message *message);
void packet_list_clear(struct packet_list *packet_list);
