/* However a batch packs its messages, they arrive whole, in order, and in legal datagrams. */
#include "support/unit.h"

#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/random.h"
#include "schema/network.h"
#include "send/batch.h"

enum { ROUNDS = 40, MESSAGES_MAX = 700 };

struct rig {
    int client;
    struct destination *destination;
    struct batch batch;
    int received, datagrams;
};

static struct rig *rig_new(void)
{
    struct rig *rig = calloc(1, sizeof *rig);
    struct error error;
    struct peer peer;
    peer_parse(&peer, "127.0.0.1");
    peer.port = 0;
    rig->client = udp_listen(&peer, &error);
    peer.port = (uint16_t)udp_port(rig->client);
    rig->destination = destination_new(DESTINATION_TARGET, &(struct filter){0});
    rig->destination->peer = peer;
    rig->destination->socket = udp_open_to(&peer, 1, "", &error);
    rig->destination->owns_socket = true;
    return rig;
}

static void rig_free(struct rig *rig)
{
    close(rig->client);
    destination_free(rig->destination);
    free(rig);
}

static void expect_next(void *context, const struct message *message)
{
    struct rig *rig = context;
    assert_int_equal((int)message->arguments[0].number, rig->received++);
}

static void expect_no_fault(void *context, const char *address, const struct error *error)
{
    (void)context;
    fail_msg("%s: %s", address, error->text);
}

static void receive(struct rig *rig)
{
    static uint8_t bytes[OSC_PACKET_BYTES_MAX];
    struct peer from;
    for (ssize_t size; (size = udp_receive(rig->client, bytes, sizeof bytes, &from)) >= 0;) {
        assert_in_range(size, 1, DATAGRAM_BYTES_MAX);
        osc_decode(bytes, (size_t)size, expect_next, expect_no_fault, rig);
        rig->datagrams++;
    }
}

/* The message is its number, and a text that fills it up to a size. */
static void add(struct rig *rig, int number, size_t size)
{
    uint8_t bytes[DATAGRAM_BYTES_MAX] = "/n\0\0,is";
    const uint32_t coded = htonl((uint32_t)number);
    memcpy(bytes + 8, &coded, sizeof coded);
    memset(bytes + 12, 'x', size - 13);
    batch_add(&rig->batch, rig->destination, bytes, size);
    receive(rig);
}

static void send_mixtures(struct rig *rig)
{
    struct random random = random_stream(1, "sizes");
    for (int round = 0; round < ROUNDS; round++) {
        const bool bundles = round % 4 != 0;
        const int count = 1 + random_below(&random, bundles ? MESSAGES_MAX : MESSAGES_MAX / 10);
        batch_begin(&rig->batch, bundles);
        rig->received = rig->datagrams = 0;
        for (int i = 0; i < count; i++) {
            const bool is_large = random_below(&random, 60) == 0;
            const size_t words = random_below(&random, 8);
            add(rig, i, is_large ? DATAGRAM_BYTES_MAX - 4 * words : 16 + 4 * words);
        }
        batch_send(&rig->batch, rig->destination);
        receive(rig);
        assert_int_equal(rig->received, count);
        assert_true(bundles || rig->datagrams == count);
    }
    assert_int_equal(rig->destination->drops, 0);
    assert_int_equal(rig->destination->error, 0);
}

static void mixed_sizes_arrive_in_order(void **state)
{
    struct rig *rig = rig_new();
    (void)state;
    send_mixtures(rig);
    rig_free(rig);
}

/* The kernel refuses to segment for a socket that sends no checksums. */
static void they_do_where_runs_are_refused(void **state)
{
    struct rig *rig = rig_new();
    const int on = 1;
    (void)state;
    assert_int_equal(setsockopt(rig->destination->socket, SOL_SOCKET, SO_NO_CHECK, &on, sizeof on),
                     0);
    send_mixtures(rig);
    rig_free(rig);
}

static void equal_messages_make_one_run_and_a_loss_is_counted(void **state)
{
    struct rig *rig = rig_new();
    (void)state;
    batch_begin(&rig->batch, true);
    for (int i = 0; i < 300; i++)
        add(rig, i, 28);
    batch_send(&rig->batch, rig->destination);
    receive(rig);
    assert_int_equal(rig->batch.run_count, 1);
    assert_int_equal(rig->datagrams, 9);

    rig->destination->peer.port = 0;
    batch_send(&rig->batch, rig->destination);
    assert_int_equal(rig->destination->drops, 9);
    assert_int_not_equal(rig->destination->error, 0);
    rig_free(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mixed_sizes_arrive_in_order),
        cmocka_unit_test(they_do_where_runs_are_refused),
        cmocka_unit_test(equal_messages_make_one_run_and_a_loss_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
