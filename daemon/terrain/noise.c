/* Each kernel is a plain loop with no branch and no table, which the compiler vectorises once for
 * each instruction set. */
#include "terrain/noise.h"

#include <string.h>

#include "base/cpu.h"
#include "base/numbers.h"

#define STRIDE_X 0x9e3779b1U
#define STRIDE_Z 0x85ebca77U

/* How far a site may lie from its cell's centre, across. Any wider, and the nearest site could lie
 * beyond the nine cells that are searched. */
#define SITE_SPREAD 0.65f
/* No site beyond those nine is nearer than this. */
#define SEARCH_REACH (1.5f - SITE_SPREAD / 2)

struct octave octave_draw(struct random *random, double frequency, float weight)
{
    /* The tangent of half the angle gives a rotation with no call to the maths library. */
    const double tangent = random_between(random, -1, 1), square = tangent * tangent;
    struct octave octave = {
        .cosine = frequency * (1 - square) / (1 + square),
        .sine = frequency * 2 * tangent / (1 + square),
        .weight = weight,
    };
    octave.shift[0] = random_unit(random);
    octave.shift[1] = random_unit(random);
    octave.key = (uint32_t)random_bits(random);
    return octave;
}

/* Places on an octave's lattice: the cell, times its stride, and where within it. */
struct lattice {
    uint32_t cell_x[PLACES_MAX], cell_z[PLACES_MAX];
    float x[PLACES_MAX], z[PLACES_MAX];
};

/* Adding a large constant leaves a fixed-point number in the low bits of a double. */
ALWAYS_INLINE uint64_t to_fixed_point(double cells)
{
    const double biased = cells + 0x1.8p52 / (1 << NOISE_FRACTION_BITS);
    uint64_t bits;
    memcpy(&bits, &biased, sizeof bits);
    return bits - ((uint64_t)1 << 51);
}

ALWAYS_INLINE float fraction_of(uint64_t fixed)
{
    const uint32_t one = 1U << NOISE_FRACTION_BITS;
    return (float)(int32_t)((uint32_t)fixed & (one - 1)) * (1.0f / (float)one);
}

ALWAYS_INLINE void locate(const struct octave *octave, const struct places *places,
                          struct lattice *restrict lattice)
{
    const double cosine = octave->cosine, sine = octave->sine;
    for (int i = 0; i < places->count; i++) {
        const double x = places->x[i], z = places->z[i];
        const uint64_t fixed_x = to_fixed_point(x * cosine - z * sine + octave->shift[0]);
        const uint64_t fixed_z = to_fixed_point(x * sine + z * cosine + octave->shift[1]);
        lattice->cell_x[i] = (uint32_t)(fixed_x >> NOISE_FRACTION_BITS) * STRIDE_X + octave->key;
        lattice->cell_z[i] = (uint32_t)(fixed_z >> NOISE_FRACTION_BITS) * STRIDE_Z;
        lattice->x[i] = fraction_of(fixed_x);
        lattice->z[i] = fraction_of(fixed_z);
    }
}

ALWAYS_INLINE uint32_t hash_cell(uint32_t cell_x, uint32_t cell_z)
{
    const uint32_t bits = cell_x ^ cell_z;
    return (bits ^ bits >> 15) * 0x2c1b3c6dU;
}

/* Two numbers from one hash, each within -2^31..2^31. */
ALWAYS_INLINE float first_of(uint32_t hash)
{
    return (float)(int32_t)hash;
}

ALWAYS_INLINE float second_of(uint32_t hash)
{
    return (float)(int32_t)(hash << 12);
}

ALWAYS_INLINE float slope_from(uint32_t cell_x, uint32_t cell_z, float x, float z)
{
    const uint32_t hash = hash_cell(cell_x, cell_z);
    return first_of(hash) * x + second_of(hash) * z;
}

ALWAYS_INLINE float fade(float t)
{
    return t * t * t * (t * (t * 6 - 15) + 10);
}

ALWAYS_INLINE void perlin(const struct octave *octaves, int octave_count,
                          const struct places *places, float *restrict sums)
{
    const int count = places->count;
    struct lattice lattice;
    memset(sums, 0, count * sizeof *sums);
    for (const struct octave *octave = octaves; octave < octaves + octave_count; octave++) {
        const float weight = octave->weight * 0x1p-31f;
        locate(octave, places, &lattice);
        for (int i = 0; i < count; i++) {
            const uint32_t left = lattice.cell_x[i], right = left + STRIDE_X;
            const uint32_t near = lattice.cell_z[i], far = near + STRIDE_Z;
            const float x = lattice.x[i], z = lattice.z[i], across = fade(x);
            const float near_side =
                lerp(slope_from(left, near, x, z), slope_from(right, near, x - 1, z), across);
            const float far_side =
                lerp(slope_from(left, far, x, z - 1), slope_from(right, far, x - 1, z - 1), across);
            sums[i] += weight * lerp(near_side, far_side, fade(z));
        }
    }
}

ALWAYS_INLINE void cellular(const struct octave *octave, const struct places *places,
                            struct cells *restrict cells)
{
    const int count = places->count;
    const float spread = SITE_SPREAD * 0x1p-32f;
    struct lattice lattice;
    locate(octave, places, &lattice);
    for (int i = 0; i < count; i++) {
        float least = SEARCH_REACH * SEARCH_REACH, second = least;
        uint32_t nearest = 0;
#pragma GCC unroll 9
        for (int neighbour = 0; neighbour < 9; neighbour++) {
            const int step_x = neighbour % 3 - 1, step_z = neighbour / 3 - 1;
            const uint32_t hash = hash_cell(lattice.cell_x[i] + (uint32_t)step_x * STRIDE_X,
                                            lattice.cell_z[i] + (uint32_t)step_z * STRIDE_Z);
            const float x = (float)step_x + 0.5f - lattice.x[i] + first_of(hash) * spread;
            const float z = (float)step_z + 0.5f - lattice.z[i] + second_of(hash) * spread;
            const float square = x * x + z * z;
            nearest = square < least ? hash : nearest;
            const float further = MAX(square, least);
            second = MIN(further, second);
            least = MIN(square, least);
        }
        cells->nearest[i] = sqrtf(least);
        cells->second[i] = sqrtf(second);
        cells->site[i] = nearest;
    }
}

void noise_perlin_portable(const struct octave *octaves, int octave_count,
                           const struct places *places, float *sums)
{
    perlin(octaves, octave_count, places, sums);
}

void noise_cellular_portable(const struct octave *octave, const struct places *places,
                             struct cells *cells)
{
    cellular(octave, places, cells);
}

#if CPU_X86
TARGET_AVX2 static void perlin_avx2(const struct octave *octaves, int octave_count,
                                    const struct places *places, float *sums)
{
    perlin(octaves, octave_count, places, sums);
}

TARGET_AVX2 static void cellular_avx2(const struct octave *octave, const struct places *places,
                                      struct cells *cells)
{
    cellular(octave, places, cells);
}
#else
#define perlin_avx2 noise_perlin_portable
#define cellular_avx2 noise_cellular_portable
#endif

void noise_perlin(const struct octave *octaves, int octave_count, const struct places *places,
                  float *sums)
{
    (cpu_has_avx2() ? perlin_avx2 : noise_perlin_portable)(octaves, octave_count, places, sums);
}

void noise_cellular(const struct octave *octave, const struct places *places, struct cells *cells)
{
    (cpu_has_avx2() ? cellular_avx2 : noise_cellular_portable)(octave, places, cells);
}
