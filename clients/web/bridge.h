/* What the parts of the bridge share. All of it belongs to the one thread that serves. */
#pragma once

#include <libwebsockets.h>

#include "base/text_file.h"
#include "base/token_bucket.h"
#include "web/daemon_state.h"
#include "web/options.h"

/* Past these, a WebSocket is answered with 503, and a connection is closed. */
enum { SESSIONS_MAX = 64, CONNECTIONS_MAX = 512 };

/* A client that takes nothing for so long is hung up on. */
enum { STALL_MAX_S = 20 };

/* What DNS-SD allows for a service's name, and a NUL. */
enum { SERVICE_NAME_SIZE = 64 };

struct session;

struct bridge {
    const struct web_options *options;
    char name[SERVICE_NAME_SIZE];
    struct text_file three; /* empty if it could not be read */
    struct daemon_state state;
    struct session *sessions[SESSIONS_MAX];
    int session_count;

    struct lws_context *context;
    struct lws_vhost *vhost;
    int event_loop;
    struct watch listener, signals, timer;
    struct token_bucket denied_connections, logged_refusals;
    bool stopping;
};

static inline struct bridge *bridge_of(struct lws *connection)
{
    return lws_context_user(lws_get_context(connection));
}

/* Serves until SIGTERM or SIGINT. */
bool bridge_run(const struct web_options *options, struct error *error);
