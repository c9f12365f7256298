/* What a WebSocket's client sends, through the bridge's session to a socket that stands in for the
 * daemon. A host that may only view must never get a change through.
 *
 * An input is a byte for the host's level, then fragments: a byte of flags, two of length, and the
 * bytes. libwebsockets has taken the frames apart before a session sees them, so it is left out. */
#include <assert.h>
#include <netinet/in.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "net/osc.h"
#include "net/udp.h"
#include "schema/address.h"
#include "schema/command.h"
#include "schema/network.h"
#include "web/event_loop.h"
#include "web/session.h"

enum { FLAG_FINAL = 1, FLAG_BINARY = 2, FLAG_REPEATED = 4, HEAD_BYTES = 3, REPEATS = 16 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

struct lws {
    bool is_final, is_binary;
};

int lws_is_final_fragment(struct lws *wsi)
{
    return wsi->is_final;
}

int lws_frame_is_binary(struct lws *wsi)
{
    return wsi->is_binary;
}

static void ignore_message(void *context, const struct message *message)
{
    (void)context, (void)message;
}

int lws_write(struct lws *wsi, unsigned char *buf, size_t len, enum lws_write_protocol protocol)
{
    (void)wsi;
    if (protocol == LWS_WRITE_BINARY)
        osc_decode(buf, len, ignore_message, NULL, NULL);
    return (int)len;
}

lws_sockfd_type lws_get_socket_fd(struct lws *wsi)
{
    (void)wsi;
    return -1;
}

int lws_send_pipe_choked(struct lws *wsi)
{
    (void)wsi;
    return 0;
}

int lws_callback_on_writable(struct lws *wsi)
{
    (void)wsi;
    return 0;
}

void lws_set_timeout(struct lws *wsi, enum pending_timeout reason, int secs)
{
    (void)wsi, (void)reason, (void)secs;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libwebsockets declares it so. */
void lws_close_reason(struct lws *wsi, enum lws_close_status status, unsigned char *buf, size_t len)
{
    (void)wsi, (void)status, (void)buf, (void)len;
}

static struct {
    bool is_open;
    int socket, event_loop;
    struct peer peer;
} stand_in;

static void open_stand_in(void)
{
    struct error error;
    struct sockaddr_in bound = {0};
    socklen_t size = sizeof bound;
    peer_parse(&stand_in.peer, "127.0.0.1");
    stand_in.socket = udp_listen(&stand_in.peer, &error);
    stand_in.event_loop = event_loop_open();
    if (getsockname(stand_in.socket, (struct sockaddr *)&bound, &size) != 0)
        abort();
    stand_in.peer.port = ntohs(bound.sin_port);
    stand_in.is_open = true;
}

static void check_only_asks(void *context, const struct message *message)
{
    (void)context;
    const struct address address = address_split(message->address);
    const int id = address_command(&address);
    assert(id >= 0 && command_only_asks(id));
}

static void drain_stand_in(enum access_level level)
{
    static uint8_t packet[OSC_PACKET_BYTES_MAX];
    struct peer sender;
    for (ssize_t size; (size = udp_receive(stand_in.socket, packet, sizeof packet, &sender)) >= 0;)
        if (level == ACCESS_VIEW)
            osc_decode(packet, (size_t)size, check_only_asks, NULL, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!stand_in.is_open)
        open_stand_in();
    if (!size)
        return 0;
    const enum access_level level = bytes[0] & 1 ? ACCESS_CONTROL : ACCESS_VIEW;
    struct lws connection = {0};
    struct session *session = session_new(&connection, level, stand_in.event_loop, &stand_in.peer);
    assert(session);
    bool is_open = true;
    for (size_t at = 1; is_open && at + HEAD_BYTES <= size;) {
        const uint8_t flags = bytes[at];
        const size_t stated = (size_t)bytes[at + 1] << 8 | bytes[at + 2];
        at += HEAD_BYTES;
        const size_t length = MIN(stated, size - at);
        connection.is_final = flags & FLAG_FINAL;
        connection.is_binary = flags & FLAG_BINARY;
        for (int left = flags & FLAG_REPEATED ? REPEATS : 1; is_open && left > 0; left--)
            is_open = session_receive(session, bytes + at, length) && session_write(session);
        at += length;
    }
    session_poll(session);
    session_free(session);
    drain_stand_in(level);
    return 0;
}
