/* A DAW's JACK transport, as it stood at the start of one period. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct transport {
    int64_t frame;    /* the engine's frame at which all this holds */
    int64_t position; /* the DAW's own frame; it jumps at a locate or a loop */
    bool rolling;
    bool has_tempo; /* a timebase master fills in the rest; trust it only while rolling */
    int bar, beat;  /* both from 1 */
    double tick, ticks_per_beat; /* masters round the tick down to a whole number */
    double bpm;
    float beats_per_bar, beat_type;
};
