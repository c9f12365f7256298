/* The portable kernels: plain C, in shapes that a compiler can vectorise on any processor. */
#include "mixer/kernel_loops.h"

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
        float sums[4] = {0};
        for (const float *end = row + taps; row < end; row += 4, near += 4)
            for (int lane = 0; lane < 4; lane++)
                sums[lane] += near[lane] * row[lane];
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
    const float pole = lowpass->powers[0], pole_squared = lowpass->powers[1], gain = 1 - pole;
    float last = *state;
    for (int done = 0; done < count; done += KERNEL_BLOCK) {
        float low[KERNEL_BLOCK];
        /* Two samples a turn halve the chain of results that wait for each other. */
        for (int i = 0; i < KERNEL_BLOCK; i += 2) {
            const float first = in[done + i], second = in[done + i + 1];
            low[i] = first + pole * last;
            low[i + 1] = last = (second + pole * first) + pole_squared * last;
        }
        for (int i = 0; i < KERNEL_BLOCK; i++)
            out[done + i] =
                lerp(in[done + i], gain * low[i], share.start + share.step * (float)(done + i));
    }
    *state = last;
}

static void portable_add(const float *restrict in, struct slope gain, float *restrict out,
                         int count)
{
    for (int i = 0; i < count; i++)
        out[i] += in[i] * (gain.start + gain.step * (float)i);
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

static float portable_peak(const float *samples, int count)
{
    return peak_loop(samples, count);
}

const struct kernels portable_kernels = {.cubic = portable_cubic,
                                         .sinc = portable_sinc,
                                         .fade = portable_fade,
                                         .dull = portable_dull,
                                         .add = portable_add,
                                         .scale = portable_scale,
                                         .convolve = portable_convolve,
                                         .peak = portable_peak};

const struct kernels *kernels_best(void)
{
#if CPU_X86
    if (cpu_has_avx2())
        return &avx2_kernels;
#endif
    return &portable_kernels;
}

void lowpass_init(struct lowpass *lowpass, float corner_hz, int rate_hz)
{
    const float pole = expf(-2 * PI_F * corner_hz / (float)rate_hz);
    for (int lane = 0; lane < LANES; lane++)
        lowpass->powers[lane] = lane ? pole * lowpass->powers[lane - 1] : pole;
}
