/* Makes what the process callback plays with, while that callback is paused or yet to start. */
#pragma once

#include "config/config.h"
#include "jack/process.h"

/* What the client plays with. All of it outlives the client. */
struct client_setup {
    const struct config *config; /* for its start-only settings */
    const char *input_path;      /* NULL to hear the ports */
    const struct named_files *named_files;
    int rate_hz; /* the engine's, so far */
    struct engine_inbox *engine_inbox;
    const struct steady_board *steady_board;
    struct ring *cues;
    struct live_stats *live_stats;
};

/* The mixer and the file inputs, for one rate. A `first_frame` below 0 says that there was no
 * memory for the engine. Slow. */
bool prepare_process(struct process *process, const struct client_setup *setup, int rate_hz,
                     int64_t first_frame, struct error *error);

/* Registers the ports that are always there, with the server that `process->jack` has joined. */
bool prepare_ports(struct process *process, const struct client_setup *setup, struct error *error);
