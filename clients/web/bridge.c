/* Sets the bridge up, and hands what libwebsockets reports to HTTP and the sessions. */
#include "web/bridge.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/log.h"
#include "base/monotonic.h"
#include "base/utf8.h"
#include "net/loopback.h"
#include "net/udp.h"
#include "web/discovery.h"
#include "web/event_loop.h"
#include "web/http.h"
#include "web/session.h"
#include "web/tcp.h"

enum { THREE_BYTES_MAX = 16 << 20, REQUEST_HEAD_BYTES_MAX = 16384 };

/* Hosts that are not allowed are told why, but not so many that they crowd out those that are. */
enum { DENIED_PER_SECOND = 2, DENIED_BURST = 20 };

/* Past these, a WebSocket is answered with 503, and a connection is closed. */
enum { SESSIONS_MAX = 64, CONNECTIONS_MAX = 512 };

_Static_assert(2 * SESSIONS_MAX < CONNECTIONS_MAX, "a session's two sockets leave room for HTTP");

struct bridge {
    const struct web_options *options;
    struct daemon_state state;
    struct http_site site;
    struct session *sessions[SESSIONS_MAX];
    int session_count;

    struct lws_context *context;
    struct lws_vhost *vhost;
    int event_loop, tcp_socket, signals, timer; /* descriptors; -1 until opened */
    struct second_loopback second_loopback;
    struct event_source tcp_source, loopback_source, signal_source, timer_source;
    struct token_bucket denied_connections;
    bool stopping;
};

/* What libwebsockets keeps for each connection. */
struct connection_data {
    struct response response;
    struct session *session;
};

static struct bridge *bridge_of(struct lws *connection)
{
    return lws_context_user(lws_get_context(connection));
}

static bool has_room_for_session(const struct bridge *bridge)
{
    return bridge->session_count < SESSIONS_MAX;
}

static bool open_session(struct lws *connection, struct connection_data *data)
{
    struct bridge *bridge = bridge_of(connection);
    const enum access_level level = http_access_level(&bridge->site, connection);
    if (!has_room_for_session(bridge) || level == ACCESS_NONE)
        return false;
    data->session =
        session_new(connection, level, bridge->event_loop, &bridge->state.subscription.peer);
    if (!data->session)
        return false;
    bridge->sessions[bridge->session_count++] = data->session;
    return true;
}

static void release_connection(struct bridge *bridge, struct connection_data *data)
{
    http_clear(&data->response);
    for (int i = 0; i < bridge->session_count; i++)
        if (bridge->sessions[i] == data->session) {
            session_free(data->session);
            data->session = NULL;
            bridge->sessions[i] = bridge->sessions[--bridge->session_count];
        }
    assert(!data->session);
}

static int serve(struct lws *connection, enum lws_callback_reasons reason, void *user, void *bytes,
                 size_t size)
{
    struct connection_data *data = user;
    switch (reason) {
    case LWS_CALLBACK_RAW_RX_FILE:
        event_loop_dispatch(bridge_of(connection)->event_loop);
        return 0;
    case LWS_CALLBACK_HTTP:
        return http_answer(&bridge_of(connection)->site, connection, &data->response, bytes);
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return data ? http_write(connection, &data->response) : 0;
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return http_confirm_upgrade(&bridge_of(connection)->site, connection, bytes,
                                    has_room_for_session(bridge_of(connection)));
    case LWS_CALLBACK_ESTABLISHED:
        return open_session(connection, data) ? 0 : -1;
    case LWS_CALLBACK_RECEIVE:
        return data->session && session_receive(data->session, bytes, size) ? 0 : -1;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return data->session && session_write(data->session) ? 0 : -1;
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_CLOSED_HTTP:
    case LWS_CALLBACK_HTTP_DROP_PROTOCOL:
    case LWS_CALLBACK_WS_SERVER_DROP_PROTOCOL:
        if (data)
            release_connection(bridge_of(connection), data);
        return 0;
    default:
        return 0;
    }
}

static const struct lws_protocols protocols[] = {
    {.name = "oscquery",
     .callback = serve,
     .per_session_data_size = sizeof(struct connection_data)},
    {0}};

/* The flags are named, as libwebsockets 4.0 would otherwise wait for TLS. */
static void adopt(struct bridge *bridge, int connection)
{
    lws_adopt_descriptor_vhost(bridge->vhost, LWS_ADOPT_SOCKET | LWS_ADOPT_HTTP,
                               (lws_sock_file_fd_type){.sockfd = connection}, NULL, NULL);
}

static void accept_from(struct bridge *bridge, int listening_socket)
{
    for (int connection; (connection = tcp_accept(listening_socket)) >= 0;) {
        const struct peer peer = tcp_peer(connection);
        if (access_level_of(&bridge->options->policy, &peer) != ACCESS_NONE ||
            token_bucket_take(&bridge->denied_connections, monotonic_seconds(), DENIED_PER_SECOND,
                              DENIED_BURST))
            adopt(bridge, connection);
        else
            close(connection);
    }
}

static void accept_connections(void *context)
{
    struct bridge *bridge = context;
    accept_from(bridge, bridge->tcp_socket);
}

static void accept_on_second_loopback(void *context)
{
    struct bridge *bridge = context;
    accept_from(bridge, bridge->second_loopback.socket);
}

static void stop(void *context)
{
    ((struct bridge *)context)->stopping = true;
}

static void poll_all(void *context)
{
    struct bridge *bridge = context;
    uint64_t seconds;
    if (read(bridge->timer, &seconds, sizeof seconds) != sizeof seconds)
        return;
    daemon_state_poll(&bridge->state);
    for (int i = 0; i < bridge->session_count; i++)
        session_poll(bridge->sessions[i]);
}

static void send_to_listening_sessions(void *context, const struct message *message)
{
    struct bridge *bridge = context;
    for (int i = 0; i < bridge->session_count; i++)
        session_send_if_listening(bridge->sessions[i], message);
}

static void send_path_changed(void *context)
{
    struct bridge *bridge = context;
    for (int i = 0; i < bridge->session_count; i++)
        session_send_path_changed(bridge->sessions[i]);
}

static bool open_event_sources(struct bridge *bridge, struct error *error)
{
    const struct itimerspec each_second = {.it_interval.tv_sec = 1, .it_value.tv_sec = 1};
    const int loop = bridge->event_loop, flags = O_NONBLOCK | O_CLOEXEC;
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGINT);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
    signal(SIGPIPE, SIG_IGN);
    bridge->tcp_socket = tcp_listen(&bridge->options->bound, error);
    if (bridge->tcp_socket < 0)
        return false;
    bridge->second_loopback = second_loopback_open(&bridge->options->bound, tcp_listen);
    bridge->signals = signalfd(-1, &endings, flags);
    bridge->timer = timerfd_create(CLOCK_MONOTONIC, flags);
    if (!event_loop_add(loop, bridge->tcp_socket, &bridge->tcp_source, accept_connections,
                        bridge) ||
        (bridge->second_loopback.socket >= 0 &&
         !event_loop_add(loop, bridge->second_loopback.socket, &bridge->loopback_source,
                         accept_on_second_loopback, bridge)) ||
        !event_loop_add(loop, bridge->signals, &bridge->signal_source, stop, bridge) ||
        !event_loop_add(loop, bridge->timer, &bridge->timer_source, poll_all, bridge) ||
        timerfd_settime(bridge->timer, 0, &each_second, NULL) != 0)
        return error_set(error, "cannot set up the event loop: %s", strerror(errno));
    return true;
}

static bool open_daemon_state(struct bridge *bridge, struct error *error)
{
    const struct web_options *options = bridge->options;
    struct peer daemon;
    bridge->state.on_message = send_to_listening_sessions;
    bridge->state.on_change = send_path_changed;
    bridge->state.context = bridge;
    return udp_resolve(options->daemon_host, options->daemon_port, LOOKUP_NAMES, &daemon, error) &&
           daemon_state_open(&bridge->state, bridge->event_loop, &daemon, error);
}

static bool open_server(struct bridge *bridge, struct error *error)
{
    const struct lws_context_creation_info info = {.port = CONTEXT_PORT_NO_LISTEN_SERVER,
                                                   .protocols = protocols,
                                                   .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
                                                   .fd_limit_per_thread = CONNECTIONS_MAX,
                                                   .max_http_header_data = REQUEST_HEAD_BYTES_MAX,
                                                   .gid = -1,
                                                   .uid = -1,
                                                   .user = bridge};
    lws_set_log_level(0, NULL);
    bridge->context = lws_create_context(&info);
    bridge->vhost = bridge->context ? lws_create_vhost(bridge->context, &info) : NULL;
    /* libwebsockets closes what it adopts, so it gets a copy. */
    return (bridge->vhost &&
            lws_adopt_descriptor_vhost(
                bridge->vhost, LWS_ADOPT_RAW_FILE_DESC,
                (lws_sock_file_fd_type){.filefd = fcntl(bridge->event_loop, F_DUPFD_CLOEXEC, 0)},
                protocols[0].name, NULL)) ||
           error_set(error, "libwebsockets cannot start; is `ulimit -n` below %d?",
                     CONNECTIONS_MAX);
}

static void choose_name(struct bridge *bridge)
{
    char host[HOST_SIZE] = "", name[2 * HOST_SIZE];
    gethostname(host, sizeof host - 1);
    snprintf(name, sizeof name, "terrasong on %.*s", (int)strcspn(host, "."), host);
    utf8_copy(bridge->site.name, sizeof bridge->site.name, name);
}

static void print_start_messages(struct bridge *bridge)
{
    const struct web_options *options = bridge->options;
    const bool on_all =
        peer_same_host(&options->bound, &(struct peer){.kind = options->bound.kind});
    struct peer shown = options->bound;
    struct error error;
    char where[PEER_TEXT_SIZE];
    if (!text_file_read(&bridge->site.three, options->three_path, THREE_BYTES_MAX, &error)) {
        bridge->site.three.size = 0;
        log_print(LOG_LEVEL_WARNING,
                  "%s; the viewer draws no world until you install libjs-three or give --three",
                  error.text);
    }
    if (!peer_is_loopback(&shown) && !options->policy.viewers.count &&
        !options->policy.controllers.count)
        log_print(LOG_LEVEL_WARNING,
                  "only loopback is let in; name other hosts with --allow-view or "
                  "--allow-control");
    if (on_all)
        shown = (struct peer){.kind = PEER_IPV4, .host = {127, 0, 0, 1}, .port = shown.port};
    peer_format(&shown, where);
    log_print(LOG_LEVEL_INFO, "the viewer is at http://%s/%s", where,
              on_all ? ", and at every other address of this machine" : "");
}

static bool serve_until_stopped(struct bridge *bridge, struct error *error)
{
    const struct peer *bound = &bridge->options->bound;
    choose_name(bridge);
    print_start_messages(bridge);
    struct discovery *discovery =
        peer_is_loopback(bound) ? NULL : discovery_new(bridge->site.name, bound);
    while (!bridge->stopping && lws_service(bridge->context, 0) >= 0)
        continue;
    discovery_free(discovery);
    return bridge->stopping || error_set(error, "the event loop has failed");
}

static void close_if_open(int descriptor)
{
    if (descriptor >= 0)
        close(descriptor);
}

bool bridge_run(const struct web_options *options, struct error *error)
{
    struct bridge bridge = {.options = options,
                            .event_loop = event_loop_open(),
                            .tcp_socket = -1,
                            .signals = -1,
                            .timer = -1};
    bridge.site.policy = &options->policy;
    bridge.site.state = &bridge.state;
    const bool good = open_event_sources(&bridge, error) && open_daemon_state(&bridge, error) &&
                      open_server(&bridge, error) && serve_until_stopped(&bridge, error);
    if (bridge.context)
        lws_context_destroy(bridge.context);
    daemon_state_close(&bridge.state);
    close_if_open(bridge.tcp_socket);
    second_loopback_close(&bridge.second_loopback);
    close_if_open(bridge.signals);
    close_if_open(bridge.timer);
    close_if_open(bridge.event_loop);
    free(bridge.site.three.bytes);
    return good;
}
