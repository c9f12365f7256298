/* A MIDI message as it came in at midi_in. System exclusive ones are left out. */
#pragma once

#include <stdint.h>

/* A message that finds a ring full is dropped and counted. */
enum { MIDI_RING_ITEMS = 4096, MIDI_BYTES_MAX = 3 };

/* The status bytes of channel 1; from MIDI_SYSTEM on, a message belongs to no channel. */
enum {
    MIDI_NOTE_OFF = 0x80,
    MIDI_NOTE_ON = 0x90,
    MIDI_CONTROL_CHANGE = 0xb0,
    MIDI_PROGRAM_CHANGE = 0xc0,
    MIDI_PITCH_BEND = 0xe0,
    MIDI_SYSTEM = 0xf0,
};

/* MIDI clock. */
enum {
    MIDI_SONG_POSITION = 0xf2, /* in sixteenth notes: the low seven bits, and then the high */
    MIDI_PULSE = 0xf8,
    MIDI_START = 0xfa,
    MIDI_CONTINUE = 0xfb,
    MIDI_STOP = 0xfc,
};

enum { MIDI_PULSES_PER_QUARTER = 24, MIDI_PULSES_PER_SIXTEENTH = 6 };

struct midi_message {
    int64_t frame; /* on the engine's time line */
    uint8_t size;
    uint8_t bytes[MIDI_BYTES_MAX];
};
