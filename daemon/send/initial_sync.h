/* Tells each new destination the present state, paced so that its socket does not overflow. Each
 * value is read as it is sent, so nothing stale follows something fresh. Main thread. */
#pragma once

#include "send/router.h"

/* Sends as much as may go now. True while some destination is owed more. */
bool initial_sync_send(struct router *router);
