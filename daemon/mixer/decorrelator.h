/* Spreads wide sounds so that they differ in each speaker. Each speaker has its own chain of short
 * allpass filters, which shift phases and leave the tone as it is. Voices share the filters, so
 * the cost does not grow with their number, and while none is sent here it is nothing. */
#pragma once

#include "mixer/mix_context.h"

struct decorrelator;

/* Returns NULL when memory is short. Free it with free. */
struct decorrelator *decorrelator_new(const struct panner *panner, int rate_hz);

/* Adds what was sent to the output channels, at the clips' present gain. */
void decorrelator_mix(struct decorrelator *decorrelator, const struct mix_context *context,
                      struct bus *sends, struct bus *outputs);
