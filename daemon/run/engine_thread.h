/* The engine's thread. It wakes for input and for commands, so settings and saves work while JACK
 * is away; the engine's time then stands still. */
#pragma once

#include "engine/engine.h"
#include "messages/engine_inbox.h"
#include "messages/live_stats.h"

/* What the thread reads and writes, apart from the engine's own outputs. */
struct engine_thread_links {
    struct ring *commands; /* from the main thread */
    struct ring *midi;     /* struct midi_message, to the main thread's bindings */
    struct engine_outputs outputs;
    struct live_stats *live_stats;
    int wake_main; /* an eventfd, signalled when events wait */
};

struct engine_thread;

/* Starts the thread. NULL on failure. Both are for the main thread. */
struct engine_thread *engine_thread_new(const struct engine_config *engine_config, int rate_hz,
                                        struct engine_thread_links links);
void engine_thread_free(struct engine_thread *engine_thread);

/* It lives as long as the thread. */
struct engine_inbox *engine_thread_inbox(struct engine_thread *engine_thread);

/* Grows while the thread is alive and well. Any thread. */
uint32_t engine_thread_rounds(const struct engine_thread *engine_thread);
