/* The answers to /status, /warnings and /list, without their /done. Main thread. */
#pragma once

#include "control/server.h"

void status_reply(struct server *server, const struct peer *peer);
void status_reply_warnings(struct server *server, const struct peer *peer);
void status_reply_names(struct server *server, const struct peer *peer);
