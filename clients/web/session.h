/* One WebSocket. It has a socket of its own to the daemon, so that answers find their asker, and a
 * client that comes late is sent the present state. */
#pragma once

#include <libwebsockets.h>

#include "schema/message.h"
#include "web/access.h"

/* NULL if there is no room. */
struct session *session_new(struct lws *connection, enum access_level level, int event_loop,
                            const struct peer *daemon);
void session_free(struct session *session);

/* Both return false if the connection is to be closed. */
bool session_receive(struct session *session, const void *bytes, size_t size);
bool session_write(struct session *session);

/* Passes on a message that the daemon state has received, if the client LISTENs to it. */
void session_send_if_listening(struct session *session, const struct message *message);

void session_send_path_changed(struct session *session);

/* Once a second. */
void session_poll(struct session *session);
