/* Messages keep their order, but a bundle may end early. It ends where that makes a long run of
 * datagrams of one size, since the kernel takes such a run for little more than one datagram. */
#include "send/batch.h"

#include <assert.h>
#include <string.h>

/* What the kernel spends on a run, in units of what each of its datagrams adds. */
#define RUN_COST 3.0

_Static_assert(sizeof((struct batch *)0)->packed <= UDP_RUN_BYTES_MAX, "one run may hold it all");

static void empty(struct batch *batch)
{
    batch->count = 0;
    batch->run_count = 0;
    batch->starts[0] = 0;
}

void batch_begin(struct batch *batch, bool bundles)
{
    empty(batch);
    batch->bundles = bundles;
    batch->is_whole = true;
}

void batch_add(struct batch *batch, struct destination *destination, const uint8_t *bytes,
               size_t size)
{
    assert(size <= DATAGRAM_BYTES_MAX && !batch->run_count);
    if (batch->count == BATCH_MESSAGES_MAX ||
        batch->starts[batch->count] + size > BATCH_BYTES_MAX) {
        batch_send(batch, destination);
        empty(batch);
        batch->is_whole = false;
    }
    const size_t start = batch->starts[batch->count];
    memcpy(batch->messages + start, bytes, size);
    batch->starts[++batch->count] = start + size;
}

/* Below, a span of messages is from `first` up to but without `end`. */
static size_t message_bytes_in(const struct batch *batch, int first, int end)
{
    return batch->starts[end] - batch->starts[first];
}

static size_t bundle_size(const struct batch *batch, int first, int end)
{
    return OSC_BUNDLE_HEAD_BYTES + (size_t)(end - first) * OSC_SIZE_BYTES +
           message_bytes_in(batch, first, end);
}

static bool goes_alone(const struct batch *batch, int message)
{
    return !batch->bundles || bundle_size(batch, message, message + 1) > DATAGRAM_BYTES_MAX;
}

static size_t datagram_size(const struct batch *batch, int first, int end)
{
    return goes_alone(batch, first) ? message_bytes_in(batch, first, end)
                                    : bundle_size(batch, first, end);
}

/* Where the fullest datagram within a size ends; `first` if not even one message fits. */
static int datagram_end(const struct batch *batch, int first, size_t size_max)
{
    if (first == batch->count)
        return first;
    const int end_max = goes_alone(batch, first) ? first + 1 : batch->count;
    int end = first;
    while (end < end_max && datagram_size(batch, first, end + 1) <= size_max)
        end++;
    return end;
}

struct plan {
    size_t datagram_size;
    int datagrams, end;
};

/* The longest run of datagrams of a size. Its last one may be smaller. */
static struct plan plan_run(const struct batch *batch, int first, size_t size)
{
    struct plan plan = {.datagram_size = size, .end = first};
    while (plan.datagrams < UDP_RUN_DATAGRAMS_MAX) {
        const int start = plan.end;
        plan.end = datagram_end(batch, start, size);
        if (plan.end == start)
            break;
        plan.datagrams++;
        if (datagram_size(batch, start, plan.end) < size)
            break;
    }
    return plan;
}

static double bytes_for_cost(const struct batch *batch, int first, struct plan plan)
{
    return (double)message_bytes_in(batch, first, plan.end) / (RUN_COST + plan.datagrams);
}

/* Tries every size from a full datagram down to half of one. */
static struct plan plan_best_run(const struct batch *batch, int first)
{
    int end = datagram_end(batch, first, DATAGRAM_BYTES_MAX);
    struct plan best = plan_run(batch, first, datagram_size(batch, first, end));
    while (--end > first && datagram_size(batch, first, end) >= DATAGRAM_BYTES_MAX / 2) {
        const struct plan plan = plan_run(batch, first, datagram_size(batch, first, end));
        if (bytes_for_cost(batch, first, plan) > bytes_for_cost(batch, first, best))
            best = plan;
    }
    return best;
}

/* Returns the size of what it wrote. */
static size_t write_datagram(const struct batch *batch, int first, int end, uint8_t *to)
{
    if (goes_alone(batch, first)) {
        memcpy(to, batch->messages + batch->starts[first], message_bytes_in(batch, first, end));
        return message_bytes_in(batch, first, end);
    }
    struct packet bundle;
    bundle.size = 0;
    for (int i = first; i < end; i++)
        osc_bundle_add(&bundle, batch->messages + batch->starts[i],
                       message_bytes_in(batch, i, i + 1));
    assert(bundle.size == bundle_size(batch, first, end));
    memcpy(to, bundle.bytes, bundle.size);
    return bundle.size;
}

static void pack(struct batch *batch)
{
    uint8_t *to = batch->packed;
    for (int first = 0; first < batch->count;) {
        const struct plan plan = plan_best_run(batch, first);
        struct udp_run *run = &batch->runs[batch->run_count++];
        *run = (struct udp_run){.bytes = to, .datagram_size = plan.datagram_size};
        while (first < plan.end) {
            const int end = datagram_end(batch, first, plan.datagram_size);
            run->size += write_datagram(batch, first, end, to + run->size);
            first = end;
        }
        to += run->size;
    }
}

void batch_send(struct batch *batch, struct destination *destination)
{
    if (!batch->count)
        return;
    if (!batch->run_count)
        pack(batch);
    destination->drops += udp_send_runs(destination->socket, &destination->peer, batch->runs,
                                        batch->run_count, &destination->error);
}
