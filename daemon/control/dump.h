/* /config/dump: the running settings as a config. It is far larger than a datagram, so a client
 * asks for one part after another, and again for any that is lost. Main thread. */
#pragma once

#include "control/reloader.h"

/* The latest dump. Zeroed, there is none. */
struct dump {
    int number;
    char *text;
    size_t bytes;
};

void dump_reply(struct dump *dump, const struct reloader *reloader, const struct command *command);
void dump_clear(struct dump *dump);
