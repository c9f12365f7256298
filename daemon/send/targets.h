/* Keeps a destination for each target in the settings. A host name is looked up on a thread of that
 * target's own, so that a silent name server delays no other. Main thread. */
#pragma once

#include "send/router.h"

struct targets;

struct targets *targets_new(struct router *router, int wake);

/* May wait for a look-up, and does not touch the router. */
void targets_free(struct targets *targets);

/* Brings the destinations into line with the settings. */
void targets_refresh(struct targets *targets);

/* Takes finished look-ups; tries again, and looks up again, what is due. */
void targets_poll(struct targets *targets);
