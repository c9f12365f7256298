/* The engine's thread. It wakes for input and for commands, so settings and saves work while JACK
 * is away; the engine's time then stands still. */
#pragma once

#include "engine/engine.h"
#include "messages/live_stats.h"

enum { BLOCK_FRAMES = 128, INPUT_RING_ITEMS = 1024, TIMED_RING_ITEMS = 16384 };

/* A piece of a JACK period. Blocks that find the ring full are dropped and counted, and the engine
 * hears silence in their place. */
struct input_block {
    int64_t frame;
    int frames;
    bool begins_period; /* `transport` is then valid */
    struct transport transport;
    float samples[2][BLOCK_FRAMES];
};

/* What the thread reads and writes, apart from the engine's own outputs. */
struct runner_links {
    struct ring *commands; /* from the main thread */
    struct engine_outputs outputs;
    struct health *health;
    int wake_main; /* an eventfd, signalled when events wait */
};

struct runner;

/* Starts the thread. NULL on failure. */
struct runner *runner_new(const struct setup *setup, int rate_hz, struct runner_links links);
void runner_free(struct runner *runner);

/* Of struct input_block, written by the JACK thread. */
struct ring *runner_input(struct runner *runner);

/* Of a script's commands in the order of their `seconds`, written by the main thread. */
struct ring *runner_timed(struct runner *runner);

/* Any thread. */
void runner_wake(struct runner *runner) REALTIME;
uint32_t runner_rounds(const struct runner *runner); /* grows while the thread is alive and well */

/* While no JACK thread runs: changes the engine's rate, and waits for that. Returns the frame at
 * which input is to go on, or -1 when memory is short. */
int64_t runner_retune(struct runner *runner, int rate_hz);
