#include "web/session.h"

#include <assert.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/monotonic.h"
#include "base/token_bucket.h"
#include "base/utf8.h"
#include "net/daemon_client.h"
#include "schema/address.h"
#include "schema/sent.h"
#include "web/event_loop.h"
#include "web/send_queue.h"
#include "web/tcp.h"

enum {
    INCOMING_BYTES_MAX = 65536,
    LISTENS_MAX = 8192,
    BUNDLE_FIRST_ADDRESS = 20, /* bytes into a bundle */
    REASON_SIZE = 400,
};

/* How much a client may ask of the daemon. */
static const struct {
    double per_second, burst;
} rate_limits[] = {[ACCESS_VIEW] = {.per_second = 50, .burst = 200},
                   [ACCESS_CONTROL] = {.per_second = 2000, .burst = 2000}};

struct session {
    struct lws *connection;
    enum access_level level;
    struct daemon_client client;
    struct event_source source;
    struct filter subscribed;
    json_t *listens; /* a set of addresses */
    struct token_bucket rate_limit;
    struct send_queue send_queue;
    int stalled_s;
    bool disconnected;
    size_t incoming_size;
    uint8_t incoming[INCOMING_BYTES_MAX];
};

/* The client may connect again, and is then sent the present state. */
static void disconnect(struct session *session)
{
    const struct peer peer = tcp_peer(lws_get_socket_fd(session->connection));
    char who[PEER_TEXT_SIZE];
    peer_format(&peer, who);
    log_print(LOG_LEVEL_WARNING, "hanging up on %s, which does not take what it is sent", who);
    session->disconnected = true;
    send_queue_clear(&session->send_queue);
    lws_set_timeout(session->connection, PENDING_TIMEOUT_CLOSE_SEND, LWS_TO_KILL_ASYNC);
}

static void queue(struct session *session, enum frame_kind kind, const void *bytes, size_t size)
{
    if (session->disconnected)
        return;
    if (!session->send_queue.first)
        lws_callback_on_writable(session->connection);
    if (!send_queue_add(&session->send_queue, kind, bytes, size))
        disconnect(session);
}

/* A bundle holds streams alone, or none. */
static bool holds_streams(const struct packet *packet)
{
    const size_t start = packet->bytes[0] == '#' ? BUNDLE_FIRST_ADDRESS : 0;
    if (packet->size <= start || !memchr(packet->bytes + start, '\0', packet->size - start))
        return false;
    const int id = sent_find((const char *)packet->bytes + start);
    return id >= 0 && sent_rows[id].kind == KIND_STREAM;
}

static void queue_packet(void *context, const struct packet *packet)
{
    if (packet->size)
        queue(context, holds_streams(packet) ? FRAME_STREAM : FRAME_OSC, packet->bytes,
              packet->size);
}

static void queue_message(struct session *session, const struct message *message)
{
    struct packet packet;
    if (osc_encode(message, &packet))
        queue_packet(session, &packet);
}

/* Answers as the daemon would. */
static void refuse(void *context, const char *address, const struct error *error)
{
    char texts[2][REASON_SIZE];
    struct message message;
    utf8_copy(texts[0], REASON_SIZE, address);
    utf8_copy(texts[1], REASON_SIZE, error->text);
    message_init(&message, sent_rows[SENT_FAIL].address);
    message_add_text(&message, texts[0]);
    message_add_text(&message, texts[1]);
    queue_message(context, &message);
}

static bool check_rate_limit(struct session *session, struct error *error)
{
    const double per_second = rate_limits[session->level].per_second;
    return token_bucket_take(&session->rate_limit, monotonic_seconds(), per_second,
                             rate_limits[session->level].burst) ||
           error_set(error, "messages are limited to %g a second; send fewer", per_second);
}

/* A reply port is left out, so that the answer comes back to our socket and goes nowhere else. */
static void leave_out_port(struct message *message, enum command_id id)
{
    for (int i = 0; i < message->count && command_rows[id].arguments[i].kind; i++)
        if (command_rows[id].arguments[i].kind == ARGUMENT_PORT) {
            message->count = i;
            message->types[i] = '\0';
        }
}

static bool forward(struct session *session, struct message message, struct error *error)
{
    const struct address address = address_split(message.address);
    const int id = address_command(&address);
    if (id == COMMAND_SUBSCRIBE || id == COMMAND_UNSUBSCRIBE)
        return error_set(error, "a WebSocket has no port; use LISTEN or SUBSCRIBE");
    if (session->level != ACCESS_CONTROL && (id < 0 || !command_only_asks(id)))
        return error_set(error, "this host may only view; add it to --allow-control");
    if (id >= 0)
        leave_out_port(&message, id);
    return check_rate_limit(session, error) &&
           (daemon_client_send(&session->client, &message) ||
            error_set(error, "a message holds at most %d bytes", DATAGRAM_BYTES_MAX));
}

static void handle_message(void *context, const struct message *message)
{
    struct error error;
    if (!forward(context, *message, &error))
        refuse(context, message->address, &error);
}

/* The daemon state takes no chunks, so one who LISTENs to them gets them by its own subscription.
 */
static bool is_of_chunk(int id)
{
    return id >= 0 && sent_rows[id].kind == KIND_EVENT &&
           !filter_passes(&(struct filter){0}, sent_rows[id].address);
}

static bool resubscribe(struct session *session, const struct filter *subscribed,
                        struct error *error)
{
    struct filter filter = *subscribed;
    for (int id = 0; id < SENT_COUNT; id++)
        if (json_object_get(session->listens, sent_rows[id].address) && is_of_chunk(id) &&
            !filter_add(&filter, sent_rows[id].address, error))
            return false;
    if (!check_rate_limit(session, error))
        return false;
    if (!daemon_client_filter_fits(&filter))
        return error_set(error, "the prefixes do not fit a datagram; give fewer");
    daemon_client_subscribe(&session->client, &filter);
    session->subscribed = *subscribed;
    return true;
}

/* A pool's address is taken before the pool exists, and kept when it has gone. */
static bool set_listening(struct session *session, const char *path, bool listening,
                          struct error *error)
{
    const struct address address = address_split(path ? path : "");
    const int sent = sent_find(address.row);
    char folded[ADDRESS_SIZE];
    address_of_member(address.row, address.name, folded);
    if (sent < 0 && !address_parameter(&address) && address_command(&address) < 0)
        return error_set(error, "DATA must be one whole address, as in \"/terrain/speed\"");
    if (listening && json_object_size(session->listens) == LISTENS_MAX)
        return error_set(error, "a client listens to at most %d addresses", LISTENS_MAX);
    if (listening)
        json_object_set_new(session->listens, folded, json_true());
    else
        json_object_del(session->listens, folded);
    return !is_of_chunk(sent) || resubscribe(session, &session->subscribed, error);
}

static bool subscribe(struct session *session, const char *prefixes, struct error *error)
{
    struct filter filter = {0};
    if (!prefixes)
        return error_set(error, "DATA must be prefixes with commas between, as in \"/,/mesh\"");
    return filter_add(&filter, prefixes, error) && resubscribe(session, &filter, error);
}

static bool handle_command(struct session *session, const char *command, const char *data,
                           struct error *error)
{
    const bool listening = strcmp(command, "LISTEN") == 0;
    if (listening || strcmp(command, "IGNORE") == 0)
        return set_listening(session, data, listening, error);
    if (strcmp(command, "SUBSCRIBE") == 0)
        return subscribe(session, data, error);
    return error_set(error, "text must be a JSON object whose COMMAND is LISTEN, IGNORE or "
                            "SUBSCRIBE; OSC goes in binary frames");
}

static void handle_text(struct session *session)
{
    json_t *json = json_loadb((const char *)session->incoming, session->incoming_size, 0, NULL);
    const char *command = json_string_value(json_object_get(json, "COMMAND"));
    const char *data = json_string_value(json_object_get(json, "DATA"));
    struct error error;
    if (!handle_command(session, command ? command : "", data, &error))
        refuse(session, data ? data : "", &error);
    json_decref(json);
}

bool session_receive(struct session *session, const void *bytes, size_t size)
{
    if (size > sizeof session->incoming - session->incoming_size) {
        lws_close_reason(session->connection, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE, NULL, 0);
        return false;
    }
    if (size)
        memcpy(session->incoming + session->incoming_size, bytes, size);
    session->incoming_size += size;
    if (!lws_is_final_fragment(session->connection))
        return true;
    if (lws_frame_is_binary(session->connection))
        osc_decode(session->incoming, session->incoming_size, handle_message, refuse, session);
    else
        handle_text(session);
    session->incoming_size = 0;
    return true;
}

bool session_write(struct session *session)
{
    session->stalled_s = 0;
    return !session->disconnected && send_queue_write(&session->send_queue, session->connection);
}

void session_send_if_listening(struct session *session, const struct message *message)
{
    const struct filter *own = &session->client.subscription;
    if (json_object_get(session->listens, message->address) &&
        !(own->count && filter_passes(own, message->address)))
        queue_message(session, message);
}

void session_send_path_changed(struct session *session)
{
    static const char text[] = "{\"COMMAND\":\"PATH_CHANGED\",\"DATA\":\"/\"}";
    queue(session, FRAME_TEXT, text, strlen(text));
}

void session_poll(struct session *session)
{
    daemon_client_renew(&session->client);
    if (session->send_queue.first && ++session->stalled_s > STALL_MAX_S)
        disconnect(session);
}

static void receive_from_daemon(void *context)
{
    struct session *session = context;
    daemon_client_drain(&session->client, queue_packet, session);
}

static bool open_client(struct session *session, int event_loop, const struct peer *daemon,
                        struct error *error)
{
    if (!daemon_client_open(&session->client, daemon, error))
        return false;
    if (!event_loop_add(event_loop, session->client.socket, &session->source, receive_from_daemon,
                        session))
        return error_set(error, "cannot wait on another socket");
    return true;
}

struct session *session_new(struct lws *connection, enum access_level level, int event_loop,
                            const struct peer *daemon)
{
    assert(level != ACCESS_NONE);
    struct session *session = calloc(1, sizeof *session);
    struct error error;
    if (!session)
        return NULL;
    session->connection = connection;
    session->level = level;
    session->listens = json_object();
    if (open_client(session, event_loop, daemon, &error))
        return session;
    log_print(LOG_LEVEL_WARNING, "%s", error.text);
    session_free(session);
    return NULL;
}

void session_free(struct session *session)
{
    daemon_client_close(&session->client);
    send_queue_clear(&session->send_queue);
    json_decref(session->listens);
    free(session);
}
