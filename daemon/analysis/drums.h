/* The drums that the network hears: the snare and the hat. It is too late for the kick. */
#pragma once

#include "analysis/network.h"

/* Zeroed, it is new. */
struct drums {
    struct {
        float peak;      /* of the recent hits' amplitudes */
        float amplitude; /* in the frame before */
        int rest_frames; /* until it may be heard again */
    } each[DRUM_COUNT];
};

/* Takes each of the network's frames, and sets the strengths of those that were struck. */
void drums_step(struct drums *drums, const struct opinion *opinion,
                const struct network_input *input, struct heard *heard);
