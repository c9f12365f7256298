/* Figures of the live threads, for /status. Each has one writer; any thread reads. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/capacity.h"

enum jack_state { JACK_OFFLINE, JACK_WAITING, JACK_RUNNING, JACK_FREEWHEELING, JACK_STALLED };

/* The callback's time as a share of its period, in bins an eighth of an octave wide. */
enum {
    LOAD_BINS_PER_OCTAVE = 8,
    LOAD_OCTAVES_BELOW_FULL = 18,
    LOAD_BINS = 24 * LOAD_BINS_PER_OCTAVE
};

/* The first item of /jack/inputs or /jack/outputs that matches no port, as bytes of that text. With
 * no such item, or without JACK, the length is 0. Just after a reload it may be of the former text,
 * so check it against the text's length. */
struct unmatched_item {
    uint16_t start, length;
};

struct live_stats {
    _Atomic int state; /* an enum jack_state */
    _Atomic int period_frames, priority, lead_frames;
    /* As JACK reports them. messages/latency.h has what is made up for. */
    _Atomic int capture_latency_frames, playback_latency_frames;
    _Atomic int own_latency_frames; /* what we declare */
    _Atomic int link_peers;
    _Atomic int input_connections, output_connections;
    _Atomic struct unmatched_item unmatched_input, unmatched_output;
    _Atomic struct unmatched_item unmatched_bus_ports[BUSES_MAX];
    /* The same for each named input, by member. */
    _Atomic int named_connections[INPUTS_MAX];
    _Atomic struct unmatched_item unmatched_named[INPUTS_MAX];
    _Atomic bool gives_beat[INPUTS_MAX]; /* it is named by /audio/beat_from */
    _Atomic uint32_t xruns, late_cues, input_drops, midi_drops;
    _Atomic uint64_t load_counts[LOAD_BINS];
    _Atomic bool output_is_connected[OUTPUTS_MAX];
    _Atomic float output_powers[OUTPUTS_MAX]; /* the mean square over the last seconds */
    _Atomic int64_t sounded_ns;               /* the steady clock when any output last sounded */
};

static inline const char *jack_state_name(enum jack_state state)
{
    static const char *const names[] = {"offline", "waiting", "running", "freewheeling", "stalled"};
    return names[state];
}
