/* First-order Ambisonics in ACN order with SN3D weights: to it from a direction, and from it to
 * speakers or ears. */
#pragma once

#include "mixer/bus.h"
#include "mixer/vbap.h"

enum { AMBIX_W, AMBIX_Y, AMBIX_Z, AMBIX_X, AMBIX_CHANNELS };

/* Ears hear a recording through so many imaginary speakers, one each way along each axis. */
enum { AMBIX_BEAMS = 6 };

void ambix_encode(const float direction[3], float gains[AMBIX_CHANNELS]);

/* What each of the panning's speakers gets of each channel. On average over all directions, a
 * sound keeps its power. */
void ambix_decoder(const struct vbap *vbap, float gains[AMBIX_CHANNELS][CHANNELS_MAX]);

void ambix_beam_direction(int beam, float direction[3]);

/* Makes the signals of the imaginary speakers. A channel may lie in one of them. */
void ambix_beams(const float *const channels[AMBIX_CHANNELS], float (*beams)[QUANTUM_MAX],
                 int count);

/* The sum of the beams is W times this. */
#define AMBIX_BEAM_SUM 1.4f
