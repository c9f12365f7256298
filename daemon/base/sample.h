/* What counts as sound in a sample that comes from outside. */
#pragma once

#include <math.h>

/* Floating-point recorders and mixers go far past full scale; what lies beyond +36 dB is damage. */
#define SAMPLE_MAX 64.0f

/* Damage becomes silence, and so does what is not a number. */
static inline float sample_or_silence(float sample)
{
    return fabsf(sample) <= SAMPLE_MAX ? sample : 0;
}
