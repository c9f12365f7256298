/* Tells each new outlet the present state, paced so that its socket does not overflow. Each value
 * is read as it is sent, so nothing stale follows something fresh. Main thread. */
#pragma once

#include "send/router.h"

/* Sends as much as may go now. True while some outlet is owed more. */
bool opening_send(struct post *post);
