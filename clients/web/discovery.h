/* Advertises the bridge as _oscjson._tcp through Avahi, on a thread of its own. It waits for
 * avahi-daemon, and goes on after its restarts. */
#pragma once

#include "schema/peer.h"

/* NULL, after a warning, if nothing can be advertised. */
struct discovery *discovery_new(const char *name, const struct peer *bound);
void discovery_free(struct discovery *discovery);
