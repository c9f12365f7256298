#include "jack/midi_input.h"

#include <jack/midiport.h>
#include <string.h>

#include "schema/midi_message.h"

uint32_t midi_input_read(jack_port_t *port, int64_t first_frame, int frames, struct ring *ring)
{
    void *buffer = jack_port_get_buffer(port, frames);
    const uint32_t count = buffer ? jack_midi_get_event_count(buffer) : 0;
    uint32_t drops = 0;
    for (uint32_t i = 0; i < count; i++) {
        jack_midi_event_t event;
        if (jack_midi_event_get(&event, buffer, i) != 0 || !event.size ||
            event.size > MIDI_BYTES_MAX)
            continue;
        struct midi_message message = {.frame = first_frame + event.time,
                                       .size = (uint8_t)event.size};
        memcpy(message.bytes, event.buffer, event.size);
        if (!ring_push(ring, &message))
            drops++;
    }
    return drops;
}
