/* The JACK thread: it copies the input, MIDI and the transport for the engine, mixes, leads our
 * followers, and tells the time. Its fields are set while no client is active, or after
 * `process_pause`. */
#pragma once

#include <jack/jack.h>

#include "jack/file_input.h"
#include "jack/leader.h"
#include "jack/named_inputs.h"
#include "jack/output_meter.h"
#include "messages/engine_inbox.h"
#include "messages/live_stats.h"
#include "mixer/mixer.h"

/* The engine's time line against the system's steady clock, for the main thread. The time line
 * counts only frames that were played, so it stands still while JACK is away or freewheeling. */
struct timeline {
    _Atomic int64_t origin_ns; /* the steady clock's reading at time 0, as the last period had it */
    _Atomic int64_t played_ns; /* the time line at the end of the last period */
    _Atomic int64_t period_at_ns; /* the steady clock's reading at its start; 0 before the first */
};

enum { INPUT_PORTS = 2 };

struct process {
    jack_client_t *jack;
    jack_port_t *inputs[INPUT_PORTS], *outputs[OUTPUTS_MAX], *midi_input;
    int channels, output_count; /* of the layout; of the main outputs and all buses */
    int rate_hz;
    int64_t frame, first_frame; /* the engine's hops are counted from the first */
    struct mixer *mixer;
    struct file_input *file_input; /* NULL to hear the ports */
    struct named_inputs named_inputs;
    struct engine_inbox *engine_inbox;
    struct ring *cues;
    struct live_stats *live_stats;
    struct timeline timeline;
    struct output_meter output_meter;
    struct leader leader;
    /* It plays only while these two agree. In a pause it is ready for no rate, which is 0. */
    _Atomic int server_rate_hz, ready_rate_hz;
    _Atomic bool freewheeling, in_callback;
    _Atomic int thread_id;
};

/* The process callback; `context` is the struct process. */
int process_callback(jack_nframes_t frames, void *context) REALTIME;

/* For the client's thread: waits until the callback touches nothing but its ports, which it keeps
 * silent until `ready_rate_hz` is set again. */
void process_pause(struct process *process);

bool process_is_ready(const struct process *process);
