/* Each band of each side is a lane of one vector: noise, then a two-pole band-pass, then a one-pole
 * low-pass that steepens its upper skirt. The gain is that of the noise that goes in, where a step
 * in it makes no click. */
#include "mixer/generators/bands.h"

#include <string.h>

#include "base/cpu.h"
#include "base/numbers.h"

/* The low-pass's corner, as a ratio to the band's middle. */
#define SKIRT_RATIO 2.0f
#define LOWEST_HZ 10.0f
#define LEAST_GRAIN_CHANCE 1e-5f
/* A filter has rung out below this. */
#define SILENCE 1e-9f

typedef float quad __attribute__((vector_size(4 * sizeof(float)), aligned(4), may_alias));
typedef float lanes __attribute__((vector_size(BAND_LANES * sizeof(float)), aligned(4), may_alias));
typedef int32_t lane_ints __attribute__((vector_size(sizeof(lanes)), aligned(4), may_alias));
typedef uint32_t lane_bits __attribute__((vector_size(sizeof(lanes)), aligned(4), may_alias));

enum { GATE_BITS = 20 };

struct tuning {
    uint32_t seed[BAND_LANES];
    int32_t gate[BAND_LANES]; /* the chance that a frame has a tick, in 2^GATE_BITS */
    float drive[BAND_LANES], keep[BAND_LANES], spring[BAND_LANES], skirt_keep[BAND_LANES];
};

/* tan(pi turns) within 1 %, up to HIGHEST_TURNS: a Pade approximant. */
ALWAYS_INLINE float tangent_of(float turns)
{
    const float x = PI_F * turns, square = x * x;
    return x * (15 - square) / (15 - 6 * square);
}

/* The band-pass is the bilinear transform of the analogue one. */
ALWAYS_INLINE void tune(struct tuning *restrict tuning, const struct bands *bands,
                        struct playback playback)
{
    struct band wanted[BAND_LANES];
    memcpy(wanted, bands->wanted, sizeof wanted);
    for (int lane = 0; lane < BAND_LANES; lane++) {
        const float turns = MAX(wanted[lane].hz * playback.pitch, LOWEST_HZ) * playback.frame_s;
        const float tangent = tangent_of(MIN(turns, HIGHEST_TURNS));
        const float width = tangent / MAX(wanted[lane].q, 0.1f);
        const float scale = 1 / (1 + width + tangent * tangent);
        const float skirt = SKIRT_RATIO * tangent / (1 + SKIRT_RATIO * tangent);
        const float grains = wanted[lane].grains_per_s * playback.frame_s;
        const float chance = grains > 0 ? CLAMP(grains, LEAST_GRAIN_CHANCE, 1.0f) : 1;
        const float audible = CLAMP(2 - turns / HIGHEST_TURNS, 0.0f, 1.0f);
        /* A tick is the cube of a number up to 2^31. The noise's power is chance / 7 of the
         * largest one's, and the band-pass raises it by 1 / (width scale). */
        const float to_unit_power = 0x1p-93f * sqrtf(7 * width * scale / chance);
        tuning->gate[lane] = (int32_t)(chance * (1 << GATE_BITS));
        tuning->drive[lane] = wanted[lane].gain * playback.gain * audible * to_unit_power * skirt;
        tuning->keep[lane] = 1 - 2 * width * scale;
        tuning->spring[lane] = 4 * tangent * tangent * scale;
        tuning->skirt_keep[lane] = 1 - skirt;
    }
}

ALWAYS_INLINE void make_lanes(struct bands *bands, const struct tuning *tuning,
                              float (*restrict frames)[BAND_LANES])
{
    const lanes drive = *(const lanes *)tuning->drive, keep = *(const lanes *)tuning->keep;
    const lanes spring = *(const lanes *)tuning->spring;
    const lanes skirt_keep = *(const lanes *)tuning->skirt_keep;
    const lane_ints gate = *(const lane_ints *)tuning->gate;
    lane_bits bits = *(const lane_bits *)tuning->seed;
    lanes band = *(lanes *)bands->band, low = *(lanes *)bands->low, skirt = *(lanes *)bands->skirt;
    for (int frame = 0; frame < STEP_FRAMES; frame++) {
        /* A linear congruential sequence is white enough for the length of a step. Its low bits
         * say whether there is a tick. The size is cubed, so that a few ticks stand out. */
        bits = bits * 0x2c9277b5U + 0xac564b05U;
        const lane_ints open = ((lane_ints)(bits & ((1 << GATE_BITS) - 1)) - gate) >> 31;
        const lanes size = __builtin_convertvector((lane_ints)bits & open, lanes);
        const lanes tick = (size * drive) * (size * size), before = band;
        band = (keep * before + tick) - low;
        low += spring * band;
        skirt = skirt_keep * skirt + (before + band);
        *(lanes *)frames[frame] = skirt;
    }
    *(lanes *)bands->band = band;
    *(lanes *)bands->low = low;
    *(lanes *)bands->skirt = skirt;
}

/* One side's sums for four frames. Compilers make a few shuffles of this, and many of a loop. */
ALWAYS_INLINE quad sum_bands(float (*frames)[BAND_LANES], int side)
{
    _Static_assert(BANDS == 4, "a side's bands fill a quad");
    const quad a = ((quad *)frames[0])[side], b = ((quad *)frames[1])[side];
    const quad c = ((quad *)frames[2])[side], d = ((quad *)frames[3])[side];
    const quad ab = (quad){a[0], a[1], b[0], b[1]} + (quad){a[2], a[3], b[2], b[3]};
    const quad cd = (quad){c[0], c[1], d[0], d[1]} + (quad){c[2], c[3], d[2], d[3]};
    return (quad){ab[0], ab[2], cd[0], cd[2]} + (quad){ab[1], ab[3], cd[1], cd[3]};
}

ALWAYS_INLINE void play(struct bands *bands, struct random *random, struct playback playback,
                        struct block *restrict block)
{
    _Alignas(32) float frames[STEP_FRAMES][BAND_LANES];
    struct tuning tuning;
    tune(&tuning, bands, playback);
    for (int lane = 0; lane < BAND_LANES; lane++)
        tuning.seed[lane] = (uint32_t)random_bits(random);
    make_lanes(bands, &tuning, frames);
    for (int frame = 0; frame < STEP_FRAMES; frame += 4)
        for (int side = 0; side < SIDES; side++)
            *(quad *)&block->sides[side][frame] = sum_bands(frames + frame, side);
}

#if CPU_X86
TARGET_AVX2
#endif
static void play_wide(struct bands *bands, struct random *random, struct playback playback,
                      struct block *block)
{
    play(bands, random, playback, block);
}

static bool is_silent(const struct bands *bands, float gain)
{
    for (int lane = 0; lane < BAND_LANES; lane++)
        if (bands->wanted[lane / BANDS][lane % BANDS].gain * gain > 0 ||
            fabsf(bands->band[lane]) + fabsf(bands->skirt[lane]) > SILENCE)
            return false;
    return true;
}

void bands_play(struct bands *bands, struct random *random, struct playback playback,
                struct block *block)
{
    if (is_silent(bands, playback.gain))
        memset(block, 0, sizeof *block);
    else if (cpu_has_avx2())
        play_wide(bands, random, playback, block);
    else
        play(bands, random, playback, block);
}
