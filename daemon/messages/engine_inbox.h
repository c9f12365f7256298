/* What other threads hand to the engine's thread, and how they wake it. */
#pragma once

#include <semaphore.h>
#include <stdatomic.h>

#include "base/capacity.h"
#include "base/ring.h"
#include "schema/command.h"
#include "schema/midi_message.h"

enum { BLOCK_FRAMES = 128, INPUT_RING_ITEMS = 1024, TIMED_RING_ITEMS = 16384 };
enum { CLOCK_REPORT_RING_ITEMS = 64 };

/* A piece of a JACK period. Blocks that find the ring full are dropped and counted, and the engine
 * hears silence instead. */
struct input_block {
    int64_t frame;
    int frames;
    bool begins_period; /* `transport` is then valid */
    struct transport transport;
    float samples[2][BLOCK_FRAMES];
};

/* The same piece of a named input. It is pushed before the main input's block, only if that will
 * fit, and is taken out before it. So its ring, which is as long, never fills. */
struct named_block {
    int64_t frame;
    float samples[2][BLOCK_FRAMES];
};

/* The same piece of the outputs, while the engine wants it. It is pushed as a named block is. */
struct played_block {
    int64_t frame;
    int feeds;
    float samples[FEEDS_MAX][BLOCK_FRAMES];
};

struct engine_inbox {
    struct ring *input; /* struct input_block, from the JACK thread */
    struct ring *midi;  /* struct midi_message, from the JACK thread before that period's blocks */
    struct ring *timed; /* a script's commands in the order of their times, from the main thread;
                           when full, it refuses */
    struct ring *clock_reports;     /* struct clock_report, from Link's thread; when full, the next
                                       report serves as well */
    struct ring *named[INPUTS_MAX]; /* struct named_block, by member, from the JACK thread */
    bool named_is_pinned[INPUTS_MAX];
    struct ring *played; /* struct played_block, from the JACK thread */
    bool played_is_pinned;
    _Atomic bool wants_played;
    sem_t work;

    /* The engine's thread takes a wanted rate, sets the frame, and posts `rate_changed`. */
    _Atomic int wanted_rate_hz;
    int64_t rate_changed_frame;
    sem_t rate_changed;
};

/* On zeroed storage. False when memory is short; `engine_inbox_clear` follows either way. */
bool engine_inbox_init(struct engine_inbox *inbox);
void engine_inbox_clear(struct engine_inbox *inbox);

/* For the JACK client's thread, before a member is pushed: until then its ring takes no memory. */
void engine_inbox_pin_named(struct engine_inbox *inbox, int member);

/* For the engine's thread. Until it is first wanted, that ring takes no memory. */
void engine_inbox_want_played(struct engine_inbox *inbox, bool wanted);

/* Any thread. */
void engine_inbox_wake(struct engine_inbox *inbox) REALTIME;

/* While no JACK thread runs: has the engine change its rate, and waits for that. Returns the frame
 * at which input is to go on, or -1 when memory is short. */
int64_t engine_inbox_change_rate(struct engine_inbox *inbox, int rate_hz);
