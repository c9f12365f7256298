/* Listening to one instrument: the gate, levels, bands, onsets and drums, but no beat and no
 * structure. It belongs to one thread, and allocates only in light_analyser_new. */
#pragma once

#include "analysis/heard.h"

struct light_analyser;

/* Returns NULL when memory is short. */
struct light_analyser *light_analyser_new(int rate_hz, int hop_frames);
void light_analyser_free(struct light_analyser *analyser);

/* Forgets all that it has heard. */
void light_analyser_restart(struct light_analyser *analyser);

/* Takes a hop. `heard` starts zeroed, and is kept between calls. */
void light_analyser_step(struct light_analyser *analyser, const float *const input[2],
                         const struct listen_options *options, struct heard *heard);
