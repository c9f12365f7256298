/* A pool as one unbroken sound: each clip fades in over exactly the frames in which the one before
 * it fades out. */
#pragma once

#include "engine/pools/performer.h"

/* Starts the bed or carries it on. */
void bed_step(struct performer *performer, const struct booth *booth);

/* Fades the bed out, if it is running. */
void bed_stop(struct performer *performer, const struct booth *booth);
