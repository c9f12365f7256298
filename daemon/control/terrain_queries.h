/* Questions about the land, as /mesh/get: answered on the worker, and sent paced. Main thread. */
#pragma once

#include "send/router.h"

/* One more is refused. */
enum { SURVEYS_MAX = 100 };

struct hub;

struct surveys {
    int count;
    struct inquiry *inquiries[SURVEYS_MAX]; /* in the order of asking */
};

void surveys_ask(struct hub *hub, const struct command *command);

/* Sends as much as may go now. True while an answer waits only for its pace. */
bool surveys_send(struct surveys *surveys, struct post *post);

/* After the worker has been freed. */
void surveys_clear(struct surveys *surveys);
