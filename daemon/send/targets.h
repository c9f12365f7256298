/* Keeps an outlet for each target in the settings. A host name is looked up on a thread of that
 * target's own, so that a silent name server delays no other. Main thread. */
#pragma once

#include "send/router.h"

struct targets;

struct targets *targets_new(struct post *post, int wake);

/* May wait for a look-up, and does not touch the post. */
void targets_free(struct targets *targets);

/* Brings the outlets into line with the settings. */
void targets_refresh(struct targets *targets);

/* Takes finished look-ups; tries again, and looks up again, what is due. */
void targets_tend(struct targets *targets);
