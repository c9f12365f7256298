/* HTTP: admits a request, and answers with OSCQuery or a file of the viewer. */
#pragma once

#include "web/bridge.h"

/* A body on its way. libwebsockets provides it, zeroed. */
struct response {
    const char *rest;
    size_t left;
    char *owned;
    bool pending;
};

/* The right of whoever is at the other end. */
enum access_level http_access_level(struct lws *connection);

/* These return what libwebsockets expects of the callback. */
int http_confirm_upgrade(struct lws *connection, const char *protocol);
int http_answer(struct lws *connection, struct response *response, const char *path);
int http_write(struct lws *connection, struct response *response);

void http_clear(struct response *response);
