/* Decides from the network's opinion when the music has given way to talk, applause or noise. It is
 * slow to say so, since a song may have a spoken line or a rush of noise in it. */
#pragma once

#include "analysis/network.h"

struct music_gate {
    float chance; /* that it is music, over the last moments */
    int doubted_slices;
    bool closed;
};

void music_gate_init(struct music_gate *gate);

/* Takes a slice with sound in it. A firm pulse is music whatever is over it. */
void music_gate_step(struct music_gate *gate, const struct opinion *opinion, bool firm_pulse);

/* Whether it is likely enough to be music for beats to begin. */
bool music_gate_is_open(const struct music_gate *gate);
