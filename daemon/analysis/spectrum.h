/* A sliding spectrum in semitone bands, through FFTW. Its window is a time, not a count of
 * samples, so every rate gives the same bands. */
#pragma once

#include "analysis/filterbank.h"

struct spectrum_shape {
    float window_s;
    float lowest_hz; /* the first band's centre */
    float step_hz;   /* bands are a semitone apart, but no closer than this */
    int bands;
};

struct spectrum;

/* The window must fit in FFT_SIZE_MAX samples. Returns NULL when memory is short. FFTW, which aubio
 * uses too, lets only one thread at a time make or free a transform. */
struct spectrum *spectrum_new(const struct spectrum_shape *shape, float rate_hz);
void spectrum_free(struct spectrum *spectrum);

void spectrum_clear(struct spectrum *spectrum);
/* At most FFT_SIZE_MAX samples at a time. */
void spectrum_feed(struct spectrum *spectrum, const float *samples, int count);

/* Transforms the last window. The squares of the bins add up to the signal's mean square. */
void spectrum_take(struct spectrum *spectrum, float *bands);

/* The magnitudes of the last window taken. */
struct spectrum_bins {
    const float *magnitudes;
    int count;
    float bin_hz;
};
struct spectrum_bins spectrum_bins(const struct spectrum *spectrum);

/* The mean square between two frequencies, in the last window taken. */
float spectrum_power(const struct spectrum *spectrum, float low_hz, float high_hz);
/* The same between each edge and the next, for bands that may be narrower than a bin: a bin that an
 * edge cuts is shared. */
void spectrum_powers(const struct spectrum *spectrum, const float *edges_hz, int bands,
                     float *powers);
/* The centre of its magnitudes; 0 in silence. */
float spectrum_centre_hz(const struct spectrum *spectrum);
