/* Turns the steady grid into MIDI clock, a period at a time. The JACK thread. */
#pragma once

#include "messages/steady_grid.h"
#include "schema/midi_message.h"

/* More than the longest period holds at the fastest tempo. */
enum { MIDI_CLOCK_MESSAGES_MAX = 512 };

/* Zeroed, it has sent nothing. Pulses are numbered from the grid's beat 0. */
struct midi_clock {
    enum {
        MIDI_CLOCK_IDLE,
        MIDI_CLOCK_COUNTING_IN, /* pulses give the tempo, until `start_pulse` */
        MIDI_CLOCK_PLAYING,
    } stage;
    uint32_t cuts; /* the grid's, when last it was joined */
    int64_t next_pulse, start_pulse;
    bool continues; /* from a song position that it has sent, and not from the start */
    int count;
    struct midi_message messages[MIDI_CLOCK_MESSAGES_MAX]; /* of the last period, in order */
};

/* Fills in the messages of the period that starts at `frame`. */
void midi_clock_run(struct midi_clock *clock, const struct steady_grid *grid, int64_t frame,
                    int frames) REALTIME;
