/* The mixer's inner loops, in one set for each instruction set. */
#pragma once

#include <stdint.h>

#include "base/cpu.h"
#include "mixer/bus.h"

enum {
    /* Where a count is called whole, it is a multiple of this. */
    KERNEL_BLOCK = 32,
    LANES = 8,
    HADAMARD_ROWS = 16,
    OUTLETS = 3,
    CUBIC_REACH = 4,
    SINC_PHASE_BITS = 8,
    SINC_PHASES = 1 << SINC_PHASE_BITS,
    SINC_TERMS = 5,
};

/* Positions in a signal, in frames, with 32 bits after the point. */
struct stride {
    uint64_t position, step;
};
#define STRIDE_ONE (UINT64_C(1) << 32)

/* A value that is `start` at a block's first sample, and grows by `step` with each. */
struct slope {
    float start, step;
};

/* A low-pass filter in SINC_PHASES rows of `taps`, a multiple of LANES. For a position in frame n,
 * a row starts at frame n + 1 - taps / 2.
 * `curves` is the same filter: each tap of a row's first half is a polynomial in SINC_TIME, lowest
 * power first. The second half mirrors the first, in place and in time. */
struct sinc {
    int taps;
    const float *rows;
    const float (*curves)[SINC_TERMS];
};

/* The middle of a phase, from -0.5 to 0.5. It takes a number or a vector. */
#define SINC_TIME(phase) (((phase) + 0.5f) * (1.0f / SINC_PHASES) - 0.5f)

/* A one-pole low-pass. Its state is its output divided by 1 - pole. */
struct lowpass {
    float powers[LANES]; /* the pole, its square, and so on */
};

/* Where a signal is added, and at what gain. */
struct outlet {
    float *out;
    float gain;
};

struct kernels {
    /* Catmull-Rom interpolation, at speeds from 0.72 to 1.28. It reads up to CUBIC_REACH frames to
     * either side of a position. */
    void (*cubic)(const float *in, struct stride stride, float *out, int count);
    /* It reads less than CLIP_GUARD_FRAMES beyond the last position. */
    void (*sinc)(const struct sinc *sinc, const float *in, struct stride stride, float *out,
                 int count);

    /* Multiplies by the sine of `share` quarter turns, `share` being held within 0..1. */
    void (*fade)(float *samples, struct slope share, int count);
    /* A stretch of an allpass filter, whose `delayed` samples are replaced as they are used. */
    void (*allpass)(float *delayed, float feedback, float *samples, int count);

    /* The rest take whole counts. */

    /* Blends towards the low-passed signal. `in` may be `out`. */
    void (*dull)(const struct lowpass *lowpass, float *state, const float *in, struct slope share,
                 float *out, int count);
    void (*add)(const float *in, struct slope gain, float *out, int count);
    /* Those two in one pass, for up to a quantum and a share below 1. Outlets may share an `out`.
     */
    void (*dull_and_add)(const struct lowpass *lowpass, float *state, const float *in, float share,
                         const struct outlet outlets[OUTLETS], int count);
    void (*scale)(float *samples, struct slope gain, int count);
    /* Adds the filtered signal. `taps` is a multiple of LANES; so much is read before `in`. */
    void (*convolve)(const float *response, int taps, const float *in, float *out, int count);
    /* A low-pass of three taps that lie so far apart from `in` on, the outer ones each with that
     * share of the weight, and then a gain. */
    void (*smooth)(const float *in, int apart, float share, struct slope gain, float *out,
                   int count);
    /* Mixes the rows by Sylvester's matrix of ones and minus ones. */
    void (*hadamard)(float (*rows)[QUANTUM_MAX], int count);
    /* The greatest magnitude; not finite if any sample is not. */
    float (*peak)(const float *samples, int count);
};

extern const struct kernels portable_kernels;
#if CPU_X86
extern const struct kernels avx2_kernels, avx512_kernels;
TARGET_AVX512 void avx512_cubic(const float *in, struct stride stride, float *out, int count);
/* Returns how many of the outputs it made, which may be none. */
TARGET_AVX512 int avx512_sinc(const struct sinc *sinc, const float *in, struct stride stride,
                              float *out, int count);
#endif

/* The fastest set that this processor runs. */
const struct kernels *kernels_best(void);

void lowpass_init(struct lowpass *lowpass, float corner_hz, int rate_hz);

static inline float slope_value(struct slope slope, int index)
{
    return slope.start + slope.step * (float)index;
}

static inline struct slope slope_between(float from, float to, int count)
{
    /* Most are level, and need not wait for a division. */
    return (struct slope){from, to == from ? 0 : (to - from) / (float)count};
}
