#include "send/packet_list.h"

#include <stdlib.h>

void packet_list_add(void *context, const struct message *message)
{
    struct packet_list *packet_list = context;
    if (packet_list->count == packet_list->room) {
        const int room = packet_list->room ? 2 * packet_list->room : 16;
        struct packet *grown = realloc(packet_list->packets, room * sizeof *grown);
        if (grown) {
            packet_list->packets = grown;
            packet_list->room = room;
        }
    }
    if (packet_list->count < packet_list->room &&
        osc_encode(message, &packet_list->packets[packet_list->count]))
        packet_list->count++;
    else
        packet_list->incomplete = true;
}

void packet_list_clear(struct packet_list *packet_list)
{
    free(packet_list->packets);
    *packet_list = (struct packet_list){0};
}
