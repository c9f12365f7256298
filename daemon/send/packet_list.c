#include "send/packet_list.h"

#include <stdlib.h>

void batch_add(void *context, const struct message *message)
{
    struct batch *batch = context;
    if (batch->count == batch->room) {
        const int room = batch->room ? 2 * batch->room : 16;
        struct packet *grown = realloc(batch->packets, room * sizeof *grown);
        if (grown) {
            batch->packets = grown;
            batch->room = room;
        }
    }
    if (batch->count < batch->room && osc_encode(message, &batch->packets[batch->count]))
        batch->count++;
    else
        batch->incomplete = true;
}

void batch_clear(struct batch *batch)
{
    free(batch->packets);
    *batch = (struct batch){0};
}
