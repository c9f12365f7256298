/* What a soundcheck settles for the output channels: trims, delays and the crossover. */
#pragma once

#include "schema/layout.h"

enum { SPEAKER_DELAY_MS_MAX = 250 };

struct speaker_setup {
    float trims_db[CHANNELS_MAX], delays_ms[CHANNELS_MAX]; /* 0 past the end of a list */
    float crossover_hz;                                    /* 0 is off */
};

/* A channel with this trim is silent. */
enum { SPEAKER_OFF_DB = -60 };

/* Fails if the settings do not suit the layout, and `*slot` is then the parameter to blame. */
bool speaker_setup_init(struct speaker_setup *setup, const struct settings *settings,
                        const struct layout *layout, int *slot, struct error *error);
