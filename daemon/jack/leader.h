/* Leads other JACK programs from the steady grid: by MIDI clock on midi_out, and as the timebase
 * master. */
#pragma once

#include "jack/midi_clock.h"
#include "jack/timebase.h"

struct leader {
    const struct steady_board *board;
    jack_client_t *jack;
    jack_port_t *midi_output;
    bool is_master; /* the client's thread */
    _Atomic bool is_leaving, midi_is_playing;
    /* The JACK thread. */
    struct steady_grid grid;
    int64_t next_frame; /* where the next period starts */
    struct midi_clock midi_clock;
    struct timebase timebase;
};

/* For a new client, before it is active: registers midi_out. False if JACK refuses it. */
bool leader_join(struct leader *leader, jack_client_t *jack, const struct steady_board *board);

/* The client's thread: takes the timebase from any other master, or gives it up. */
void leader_hold_timebase(struct leader *leader, bool wanted);

/* The client's thread: waits a moment for the JACK thread to stop the followers. */
void leader_leave(struct leader *leader);

/* Each period, first: empties midi_out. */
void leader_begin_period(struct leader *leader, int frames) REALTIME;

/* Each period that is played. */
void leader_play_period(struct leader *leader, int64_t frame, int frames, int rate_hz) REALTIME;
