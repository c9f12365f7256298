/* The reverb: a feedback delay network (Jot and Chaigne, 1991), run a quantum at a time. Its lines
 * are mixed by a Hadamard matrix, whose rows are unlike each other and so serve as the outputs.
 * It sleeps while it is off or has rung out, and then costs nothing. */
#pragma once

#include "mixer/mix_context.h"

struct reverb;

/* Returns NULL when memory is short. Free it with free. */
struct reverb *reverb_new(const struct layout *layout, int rate_hz);

/* Takes in a stem's send, and adds the tail to the output channels at the stem's present gain. */
void reverb_mix(struct reverb *reverb, const struct mix_context *context, enum stem stem,
                struct bus *sends, struct bus *outputs);
