/* Reads the port midi_in. The JACK thread. */
#pragma once

#include <jack/jack.h>

#include "base/ring.h"

/* Pushes a struct midi_message for each message of the period that starts at `first_frame`.
 * Returns how many found no room. */
uint32_t midi_input_read(jack_port_t *port, int64_t first_frame, int frames, struct ring *ring)
    REALTIME;
