/* Regroups the attack spectrum into bands that are evenly spaced in pitch, from 40 Hz to 10 kHz. */
#pragma once

#include "listen/heard.h"
#include "listen/spectrum.h"

enum { SEMITONES_PER_BAND = 3 };

struct quarter_octaves {
    /* Each semitone is read between two neighbouring bands of the attack spectrum. */
    int below[SEMITONES_PER_BAND][SPECTRUM_BANDS];
    float share[SEMITONES_PER_BAND][SPECTRUM_BANDS];
    float bins[SPECTRUM_BANDS]; /* how many a band stands for */
};

void quarter_octaves_init(struct quarter_octaves *quarters, const struct spectrum_shape *shape);

/* From the mean magnitudes in the bands of that shape, to the mean square in each of ours. */
void quarter_octaves_apply(const struct quarter_octaves *quarters, const float *magnitudes,
                           float powers[SPECTRUM_BANDS]);
