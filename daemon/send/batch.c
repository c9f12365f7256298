#include "send/batch.h"

#include <assert.h>
#include <errno.h>
#include <string.h>

#include "net/socket_address.h"

void batch_begin(struct batch *batch, bool bundles)
{
    batch->count = 0;
    batch->bundles = bundles;
    batch->is_whole = true;
}

void batch_add(struct batch *batch, struct destination *destination, const uint8_t *bytes,
               size_t size)
{
    assert(size <= DATAGRAM_BYTES_MAX);
    if (batch->bundles && batch->count) {
        struct packet *last = &batch->datagrams[batch->count - 1];
        if (last->bytes[0] == '#' && osc_bundle_add(last, bytes, size))
            return;
    }
    if (batch->count == BATCH_DATAGRAMS_MAX) {
        batch_send(batch, destination);
        batch->count = 0;
        batch->is_whole = false;
    }
    struct packet *datagram = &batch->datagrams[batch->count++];
    datagram->size = 0;
    if (batch->bundles && osc_bundle_add(datagram, bytes, size))
        return;
    memcpy(datagram->bytes, bytes, size);
    datagram->size = size;
}

void batch_send(struct batch *batch, struct destination *destination)
{
    struct iovec parts[BATCH_DATAGRAMS_MAX];
    struct mmsghdr headers[BATCH_DATAGRAMS_MAX];
    union socket_address address;
    const socklen_t address_size = socket_address_of_peer(&destination->peer, &address);
    for (int i = 0; i < batch->count; i++) {
        parts[i] = (struct iovec){batch->datagrams[i].bytes, batch->datagrams[i].size};
        headers[i] = (struct mmsghdr){.msg_hdr = {.msg_name = &address,
                                                  .msg_namelen = address_size,
                                                  .msg_iov = &parts[i],
                                                  .msg_iovlen = 1}};
    }
    /* A call that stops short gives no reason; the next one does. */
    for (int done = 0; done < batch->count;) {
        const int sent = sendmmsg(destination->socket, headers + done, batch->count - done, 0);
        destination->error = sent < 0 ? errno : 0;
        if (sent < 0) {
            destination->drops += batch->count - done;
            break;
        }
        done += sent;
    }
}
