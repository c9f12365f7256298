/* The MIDI clock: turns pulses, Start, Stop, Continue and song positions into a grid. */
#pragma once

#include "analysis/grid.h"
#include "engine/clock/discontinuity.h"
#include "schema/clock_report.h"
#include "schema/midi_message.h"

enum { PULSES_KEPT = 8 * MIDI_PULSES_PER_QUARTER };

/* Zeroed, it has heard nothing. */
struct midi_follower {
    struct grid grid; /* with no meter */
    /* The pulses that have come at this tempo, oldest first. */
    int pulse_count;
    int64_t pulse_frames[PULSES_KEPT];
    int strays;             /* how many of them, at the end, lie off the line of the others */
    double gap_frames;      /* from pulse to pulse; it outlasts a stop, and is 0 until known */
    double jitter_frames;   /* how far a pulse usually lies off the line */
    int64_t next_position;  /* of the next pulse, in pulses from the start of the song */
    int64_t started_frame;  /* of the first pulse since it was started or moved */
    bool is_stopped, moved; /* by Stop; and by a message, since the last pulse */
    bool has_jumped;        /* the grid is yet to follow a move */
};

/* Takes any message, in the order of their frames. Pulses with no Start before them count too, as a
 * device may have been playing before it was plugged in. */
void midi_follower_take(struct midi_follower *follower, const struct midi_message *message,
                        int rate_hz, struct discontinuity *discontinuity);

/* Stops the grid if the pulses are overdue. */
void midi_follower_watch(struct midi_follower *follower, int64_t now, int rate_hz,
                         struct discontinuity *discontinuity);

enum clock_state midi_follower_state(const struct midi_follower *follower);
