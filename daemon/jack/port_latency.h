/* Reads the latency that JACK reports for our ports, and declares our own. */
#pragma once

#include "jack/process.h"

/* For JACK's latency callback. The input passes through with no delay, and a sound that it causes
 * comes `own_frames` later: those are the two ends of the range that the outputs declare. */
void port_latency_declare(const struct process *process, jack_latency_callback_mode_t mode,
                          int own_frames);

/* Puts the figures into the live stats. The JACK client's thread. */
void port_latency_read(const struct process *process);
