/* Takes the lines of each ear through their head-related filters. Voices share the filters, so the
 * cost does not grow with their number, and a line that is silent costs nothing. */
#pragma once

#include "mixer/stage.h"

struct binaural {
    _Alignas(64) float lines[LINES_MAX][QUANTUM_MAX];
    struct bus bus; /* the voices add to this */
    struct head_filters head;
    uint64_t ringing; /* the lines whose filters still hold sound */
    int frames_to_ring[LINES_MAX];
    float recent[LINES_MAX][HEAD_TAPS_MAX + QUANTUM_MAX];
};

/* It starts out as zeros. */
void binaural_init(struct binaural *binaural, const struct head_filters *head);

/* Adds the quantum to the two lines of `ears`, and empties its own bus. */
void binaural_render(struct binaural *binaural, const struct stage *stage, struct bus *ears);
