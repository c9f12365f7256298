/* The portable kernels, in shapes that a compiler can vectorise on any processor. */
#include "mixer/kernel_loops.h"

/* Sums and recurrences may not be reordered by the compiler, so those name their lanes. */
typedef float quad __attribute__((vector_size(4 * sizeof(float))));

static quad quad_at(const float *samples)
{
    quad loaded;
    memcpy(&loaded, samples, sizeof loaded);
    return loaded;
}

static void portable_cubic(const float *in, struct stride stride, float *out, int count)
{
    for (int done = 0; done < count; done += KERNEL_BLOCK) {
        /* Gathering is kept apart from the arithmetic, which can then run across samples. */
        float points[KERNEL_BLOCK][4];
        int32_t fractions[KERNEL_BLOCK];
        const int block = MIN(count - done, KERNEL_BLOCK);
        for (int i = 0; i < block; i++, stride.position += stride.step) {
            memcpy(points[i], in + (stride.position >> 32) - 1, sizeof points[i]);
            fractions[i] = (int32_t)((uint32_t)stride.position >> 8);
        }
        for (int i = 0; i < block; i++) {
            const float a = points[i][0], b = points[i][1], c = points[i][2], d = points[i][3];
            const float t = (float)fractions[i] * 0x1p-24f;
            const float third = 3 * (b - c) + (d - a), second = (a - b) + (c - b) - third;
            out[done + i] = b + 0.5f * t * (c - a + t * (second + t * third));
        }
    }
}

static void portable_sinc(const struct sinc *sinc, const float *in, struct stride stride,
                          float *out, int count)
{
    const int taps = sinc->taps;
    for (int i = 0; i < count; i++, stride.position += stride.step) {
        const float *near = in + (stride.position >> 32) + 1 - taps / 2;
        const float *row =
            sinc->rows + ((uint32_t)stride.position >> (32 - SINC_PHASE_BITS)) * taps;
        quad sums = {0};
        for (const float *end = row + taps; row < end; row += LANES, near += LANES)
            sums += quad_at(near) * quad_at(row) + quad_at(near + 4) * quad_at(row + 4);
        out[i] = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    }
}

static void portable_fade(float *samples, struct slope share, int count)
{
    fade_loop(samples, share, count);
}

static void portable_dull(const struct lowpass *lowpass, float *state, const float *in,
                          struct slope share, float *out, int count)
{
    const quad carry = quad_at(lowpass->powers);
    const float pole = carry[0], squared = carry[1], gain = 1 - pole;
    /* What each of four inputs gives to the four outputs. */
    const quad first = {1, pole, squared, carry[2]}, second = {0, 1, pole, squared};
    const quad third = {0, 0, 1, pole}, fourth = {0, 0, 0, 1};
    quad numbers = {0, 1, 2, 3};
    float last = *state;
    for (int done = 0; done < count; done += 4, numbers += 4) {
        const quad dry = quad_at(in + done);
        const quad from_rest = (first * dry[0] + second * dry[1]) + (third * dry[2] + fourth * dry);
        const quad low = (from_rest + carry * last) * gain;
        const quad blend = dry + (low - dry) * (share.start + share.step * numbers);
        last = from_rest[3] + carry[3] * last;
        memcpy(out + done, &blend, sizeof blend);
    }
    *state = last;
}

static void portable_add(const float *restrict in, struct slope gain, float *restrict out,
                         int count)
{
    for (int i = 0; i < count; i++)
        out[i] += in[i] * (gain.start + gain.step * (float)i);
}

static void portable_dull_and_add(const struct lowpass *lowpass, float *state, const float *in,
                                  float share, const struct outlet outlets[OUTLETS], int count)
{
    float dulled[QUANTUM_MAX];
    portable_dull(lowpass, state, in, (struct slope){share}, dulled, count);
    for (int i = 0; i < OUTLETS; i++)
        if (outlets[i].gain != 0)
            portable_add(dulled, (struct slope){outlets[i].gain}, outlets[i].out, count);
}

static void portable_scale(float *samples, struct slope gain, int count)
{
    scale_loop(samples, gain, count);
}

static void portable_convolve(const float *response, int taps, const float *restrict in,
                              float *restrict out, int count)
{
    for (int tap = 0; tap < taps; tap += 4) {
        const float *weights = response + tap, *past = in - tap;
        const float a = weights[0], b = weights[1], c = weights[2], d = weights[3];
        for (int i = 0; i < count; i++)
            out[i] += (a * past[i] + b * past[i - 1]) + (c * past[i - 2] + d * past[i - 3]);
    }
}

static void portable_allpass(float *delayed, float feedback, float *samples, int count)
{
    allpass_loop(delayed, feedback, samples, count);
}

static void portable_smooth(const float *in, int apart, float share, struct slope gain, float *out,
                            int count)
{
    smooth_loop(in, apart, share, gain, out, count);
}

static void portable_hadamard(float (*rows)[QUANTUM_MAX], int count)
{
    hadamard_loop(rows, count);
}

static float portable_peak(const float *samples, int count)
{
    return peak_loop(samples, count);
}

const struct kernels portable_kernels = {.cubic = portable_cubic,
                                         .sinc = portable_sinc,
                                         .fade = portable_fade,
                                         .allpass = portable_allpass,
                                         .dull = portable_dull,
                                         .dull_and_add = portable_dull_and_add,
                                         .add = portable_add,
                                         .scale = portable_scale,
                                         .convolve = portable_convolve,
                                         .smooth = portable_smooth,
                                         .hadamard = portable_hadamard,
                                         .peak = portable_peak};
