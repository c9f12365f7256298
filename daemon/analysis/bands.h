/* The spectrum in which attacks and levels are measured, and its bands. */
#pragma once

#include "analysis/levels.h"
#include "analysis/spectrum.h"

/* A short window, from 30 Hz to 10 kHz, in FLUX_BANDS bands. */
extern const struct spectrum_shape ATTACK_SHAPE;

/* Sets the level, the bands and the centre from the last window taken. `top_power` is the mean
 * square of what lies above the working rate. */
void bands_measure(const struct spectrum *attacks, float top_power, struct slice_levels *measured);
