/* Bands of noise, smooth or grainy: the steady part of every generator. Each side has noises of its
 * own. */
#pragma once

#include "base/random.h"
#include "mixer/generators/block.h"

enum { BANDS = 4, BAND_LANES = SIDES * BANDS };

struct band {
    float hz, q;
    float gain;         /* about its RMS level, whatever its width and its grain */
    float grains_per_s; /* 0 is smooth; otherwise it is made of so many ticks */
};

/* Zeroed, they are silent. */
struct bands {
    struct band wanted[SIDES][BANDS];
    float band[BAND_LANES], low[BAND_LANES], skirt[BAND_LANES];
};

/* Overwrites the block. A gain may jump between steps, but a frequency that leaps down thumps. */
void bands_play(struct bands *bands, struct random *random, struct playback playback,
                struct block *block);
