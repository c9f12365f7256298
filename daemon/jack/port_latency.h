/* Reads the latency that JACK reports for our ports, and declares our own. The JACK client's
 * thread. */
#pragma once

#include "jack/process.h"

/* What JACK was last told. Zeroed for each new client. */
struct declared_latency {
    jack_nframes_t capture_frames, playback_frames, own_frames;
};

/* The input passes through with no delay, and a sound that it causes comes our own latency later:
 * those are the two ends of the range that the outputs declare. This is not for JACK's latency
 * callback, where PipeWire can deadlock on it. */
void port_latency_declare(struct process *process, struct declared_latency *declared);

/* Puts the figures into the live stats. */
void port_latency_read(const struct process *process);
