/* Suits the main outputs to the speakers: the crossover, and then each channel's trim and delay.
 * The samples do not depend on the stretches in which a quantum is run. */
#pragma once

#include "mixer/mix_context.h"

/* What the engine has last asked for. */
struct speaker_goals {
    bool given; /* else there is nothing to do */
    float crossover_hz;
    struct speaker_cue channels[CHANNELS_MAX];
};

struct alignment;

/* Returns NULL when memory is short. Free it with free. */
struct alignment *alignment_new(const struct layout *layout, int rate_hz);

/* Begins a quantum, on the way to the goals. To change its delay, a channel fades out and in. */
void alignment_begin(struct alignment *alignment, const struct mix_context *context,
                     const struct speaker_goals *goals);

/* Works in place on the next stretch of the quantum. */
void alignment_run(struct alignment *alignment, const struct mix_context *context, struct bus *bus,
                   int offset, int count);
