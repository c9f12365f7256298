/* Perlin and cellular noise over the plane, for many places at once.
 *
 * A value depends on the octave and the place alone. Only exactly rounded arithmetic goes into it,
 * so every instruction set gives the same bits: that is what keeps a seed's world the same on every
 * machine. These formulas are what a seed means, and must not change. */
#pragma once

#include "base/random.h"

enum {
    PLACES_MAX = 64,
    /* A place is resolved to this many bits of a lattice cell. */
    NOISE_FRACTION_BITS = 20,
    /* Cells to a chunk. Up to this, the resolution is the same out to CHUNK_INDEX_MAX. */
    NOISE_FREQUENCY_MAX = 128,
};

/* In chunks from the origin: column + x, and row + z. */
struct places {
    int count;
    double x[PLACES_MAX], z[PLACES_MAX];
};

/* A lattice, scaled, turned and shifted so that no two line up. */
struct octave {
    double cosine, sine; /* times the frequency */
    double shift[2];
    uint32_t key;
    float weight;
};

struct octave octave_draw(struct random *random, double frequency, float weight);

/* The weighted sum of octaves, each within -1..1 and with a deviation of about a quarter. */
void noise_perlin(const struct octave *octaves, int octave_count, const struct places *places,
                  float *sums);

/* Each cell of the lattice holds one site. Distances are in cells. */
struct cells {
    float nearest[PLACES_MAX];
    float second[PLACES_MAX];  /* the next nearest, but at most 1.175 */
    uint32_t site[PLACES_MAX]; /* the nearest site's own random bits */
};

void noise_cellular(const struct octave *octave, const struct places *places, struct cells *cells);

/* What those two run on a processor without AVX2. */
void noise_perlin_portable(const struct octave *octaves, int octave_count,
                           const struct places *places, float *sums);
void noise_cellular_portable(const struct octave *octave, const struct places *places,
                             struct cells *cells);
