/* Wind, rain and the like, synthesised for ever from a seed. A generator is plain data that the
 * JACK thread can start and run. Its samples depend only on its seed, its rate and the calls that
 * it gets. */
#pragma once

#include <stdint.h>

#include "schema/choices.h"

/* Frames are asked for in multiples of the first, up to the second. */
enum { GENERATOR_BLOCK = 16, GENERATOR_FRAMES_MAX = 256 };

struct generator;

/* The size of a struct generator, which wants the alignment of a cache line. */
enum { GENERATOR_BYTES_MAX = 8192 };

void generator_start(struct generator *generator, enum POOL_GENERATOR kind, uint64_t seed,
                     float strength, int rate_hz);

/* Fills two channels, which are unlike each other and may be summed. It glides to a new strength,
 * of which 0 is silence, and to a new pitch, a ratio that scales its frequencies. Thunder is one
 * roll from its start, and then further ones at long random intervals. */
void generator_run(struct generator *generator, float strength, float pitch, float *left,
                   float *right, int frames);
