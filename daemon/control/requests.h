/* Decides what becomes of each message that comes in: who may send it, whether it is valid, and who
 * acts on it. Main thread. */
#pragma once

#include "control/server.h"

/* Whether a host may send anything at all. The others get no answer, so that a forged sender cannot
 * aim the daemon at a third host. */
bool requests_admit(struct server *server, const struct peer *peer);

/* A message of an admitted host, or of the script. */
void requests_take(struct server *server, const struct peer *peer, const struct message *message);

/* Fires the bindings of the MIDI and the events that have come, and says whether there were any. */
bool requests_take_gestures(struct server *server);

typedef void command_sink(void *context, const struct command *command);

/* Hands on the commands for the engine that a message stands for, and says whether it was one of
 * those. Otherwise, valid or not, nothing happens. */
bool requests_for_engine(const struct settings *settings, const struct message *message,
                         command_sink *sink, void *context);
