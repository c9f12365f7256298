/* The answers to /status and /list, without their /done. Main thread. */
#pragma once

#include "control/server.h"

void report_status(struct hub *hub, const struct peer *peer);
void report_names(struct hub *hub, const struct peer *peer);
