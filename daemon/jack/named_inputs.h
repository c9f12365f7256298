/* The ports of each [input NAME], and the files that stand in for them. The client's thread opens
 * and closes them while the JACK thread plays, so a reload needs no pause. */
#pragma once

#include <jack/jack.h>

#include "config/named_files.h"
#include "jack/file_input.h"
#include "messages/engine_inbox.h"

/* Starts zeroed, and outlives each JACK client. */
struct named_inputs {
    const struct named_files *files;
    struct file_input *file_inputs[INPUTS_MAX]; /* in the order of `files` */
    struct named_input {
        char name[NAME_SIZE];           /* "" where there is no such member */
        bool was_tried;                 /* with this JACK client */
        jack_nframes_t declared_frames; /* the playback latency that its ports declare */
        /* While it is open, the JACK thread reads the ports and the file. */
        _Atomic bool is_open;
        jack_port_t *ports[2];
        int file;                /* an index of `files`, or -1 to hear the ports */
        const float *buffers[2]; /* the JACK thread's: of this period, or NULL */
    } members[INPUTS_MAX];
};

/* While the callback is paused: starts the files at a rate, or ends them. */
bool named_inputs_start_files(struct named_inputs *inputs, const struct named_files *files,
                              int rate_hz, struct error *error);
void named_inputs_end_files(struct named_inputs *inputs);

/* For a new JACK client, which has none of the ports, before it is activated. */
void named_inputs_rejoin(struct named_inputs *inputs);

/* Registers the ports of a member that has a name. A refusal is logged, and leaves it closed. */
void named_inputs_open(struct named_inputs *inputs, int member, jack_client_t *jack,
                       struct engine_inbox *inbox);
/* Waits until the callback that may be using the ports has ended, and takes them away. */
void named_inputs_close(struct named_inputs *inputs, int member, jack_client_t *jack,
                        const _Atomic bool *in_callback);

/* For the JACK thread: once a period, and then before each block of the main input is pushed. The
 * second returns false if a file has not kept up. */
void named_inputs_begin_period(struct named_inputs *inputs, int frames) REALTIME;
bool named_inputs_push(struct named_inputs *inputs, const struct input_block *main_block,
                       int offset, struct engine_inbox *inbox) REALTIME;
