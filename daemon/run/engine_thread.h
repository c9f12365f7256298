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
struct engine_thread_links {
    struct ring *commands; /* from the main thread */
    struct engine_outputs outputs;
    struct live_stats *live_stats;
    int wake_main; /* an eventfd, signalled when events wait */
};

struct engine_thread;

/* Starts the thread. NULL on failure. */
struct engine_thread *engine_thread_new(const struct engine_config *engine_config, int rate_hz,
                                        struct engine_thread_links links);
void engine_thread_free(struct engine_thread *engine_thread);

/* Of struct input_block, written by the JACK thread. */
struct ring *engine_thread_input(struct engine_thread *engine_thread);

/* Of a script's commands in the order of their `seconds`, written by the main thread. */
struct ring *engine_thread_timed(struct engine_thread *engine_thread);

/* Any thread. */
void engine_thread_wake(struct engine_thread *engine_thread) REALTIME;
uint32_t engine_thread_rounds(
    const struct engine_thread *engine_thread); /* grows while the thread is alive and well */

/* While no JACK thread runs: changes the engine's rate, and waits for that. Returns the frame at
 * which input is to go on, or -1 when memory is short. */
int64_t engine_thread_change_rate(struct engine_thread *engine_thread, int rate_hz);
