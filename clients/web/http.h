/* HTTP: authorizes a request, and answers with OSCQuery or a file of the viewer. */
#pragma once

#include <libwebsockets.h>

#include "base/text_file.h"
#include "base/token_bucket.h"
#include "web/access.h"
#include "web/daemon_state.h"

/* What DNS-SD allows for a service's name, and a NUL. */
enum { SERVICE_NAME_SIZE = 64 };

/* What is served, and to whom. Its owner fills in all but the last field. */
struct http_site {
    const struct access_policy *policy;
    const struct daemon_state *state;
    char name[SERVICE_NAME_SIZE];
    struct text_file three; /* empty if it could not be read */
    struct token_bucket logged_refusals;
};

/* A body on its way. libwebsockets provides it, zeroed. */
struct response {
    const char *rest;
    size_t left;
    char *owned;
    bool pending;
};

/* What whoever is at the other end may do. */
enum access_level http_access_level(const struct http_site *site, struct lws *connection);

/* These return what libwebsockets expects of the callback. */
int http_confirm_upgrade(struct http_site *site, struct lws *connection, const char *protocol,
                         bool has_room_for_websocket);
int http_answer(struct http_site *site, struct lws *connection, struct response *response,
                const char *path);
int http_write(struct lws *connection, struct response *response);

void http_clear(struct response *response);
