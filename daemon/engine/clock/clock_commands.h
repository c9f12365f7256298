/* The user's hand on the clock: taps, the downbeat, double, halve and nudge. */
#pragma once

#include "engine/part.h"

/* The clock part's hook. Every other command goes on to the clock's source. */
void clock_handle_command(void *self, struct hop *hop, const struct command *command,
                          struct outbox *outbox);
