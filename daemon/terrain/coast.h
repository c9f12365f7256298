/* Where the island meets the sea. */
#pragma once

#include "terrain/ground.h"

/* Moves x and z, in chunks, to the nearest stretch of the coast. False if there is no sea.
 * Water or land much narrower than its distance may be passed over. */
bool coast_nearest(const struct ground *ground, double *x, double *z);
