/* Which of the messages that the daemon sends are taken by anyone: a target, a subscriber or the
 * log. Costly work that serves only a stream is left undone while nobody takes it. */
#pragma once

#include <stdbool.h>

#include "schema/sent.h"

struct demand {
    bool taken[SENT_COUNT];
};
