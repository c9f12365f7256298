/* The kernels for processors with AVX2 and fused multiply-add. */
#include "mixer/kernel_loops.h"

#if CPU_X86

#include <immintrin.h>

#define INLINE_AVX2 ALWAYS_INLINE TARGET_AVX2

INLINE_AVX2 __m256 lane_numbers(void)
{
    return _mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7);
}

/* The slope's values at the LANES samples from `first` on. */
INLINE_AVX2 __m256 slope_at(struct slope slope, int first)
{
    const __m256 numbers = lane_numbers() + _mm256_set1_ps((float)first);
    return _mm256_fmadd_ps(numbers, _mm256_set1_ps(slope.step), _mm256_set1_ps(slope.start));
}

/* In each lane, the sample at `at`, or the one or two after it where a mask says so. */
INLINE_AVX2 __m256 pick(const float *at, __m256 one_on, __m256 two_on)
{
    const __m256 near = _mm256_blendv_ps(_mm256_loadu_ps(at), _mm256_loadu_ps(at + 1), one_on);
    return _mm256_blendv_ps(near, _mm256_loadu_ps(at + 2), two_on);
}

/* Near speed 1, the positions of LANES outputs drift less than two frames from a plain run of the
 * input. So each point of the curves is a blend of three runs, and nothing has to be gathered. */
TARGET_AVX2 static void avx2_cubic(const float *in, struct stride stride, float *out, int count)
{
    enum { FRACTION_BITS = 28, ONE = 1 << FRACTION_BITS };
    const int64_t drift = (int64_t)(stride.step - STRIDE_ONE);
    const int behind = drift < 0 ? 2 : 0;
    const __m256i drifts = _mm256_add_epi32(
        _mm256_mullo_epi32(_mm256_set1_epi32((int32_t)(drift / (1 << (32 - FRACTION_BITS)))),
                           _mm256_cvtps_epi32(lane_numbers())),
        _mm256_set1_epi32(behind * ONE));
    int done = 0;
    for (; done + LANES <= count; done += LANES, stride.position += LANES * stride.step) {
        const float *first = in + (stride.position >> 32) - behind - 1;
        const int32_t fraction = (int32_t)((uint32_t)stride.position >> (32 - FRACTION_BITS));
        const __m256i offsets = _mm256_add_epi32(drifts, _mm256_set1_epi32(fraction));
        const __m256 one_on = (__m256)_mm256_slli_epi32(offsets, 31 - FRACTION_BITS);
        const __m256 two_on = (__m256)_mm256_slli_epi32(offsets, 30 - FRACTION_BITS);
        const __m256 a = pick(first, one_on, two_on), b = pick(first + 1, one_on, two_on);
        const __m256 c = pick(first + 2, one_on, two_on), d = pick(first + 3, one_on, two_on);

        const __m256 t = _mm256_cvtepi32_ps(_mm256_and_si256(offsets, _mm256_set1_epi32(ONE - 1))) *
                         (1.0f / ONE);
        const __m256 fall = b - c;
        const __m256 cube = _mm256_fmadd_ps(fall, _mm256_set1_ps(3), d - a);
        const __m256 square = (a - b) - fall - cube;
        const __m256 rise = _mm256_fmadd_ps(_mm256_fmadd_ps(cube, t, square), t, c - a);
        _mm256_storeu_ps(out + done, _mm256_fmadd_ps(rise, t * 0.5f, b));
    }
    if (done < count)
        portable_kernels.cubic(in, stride, out + done, count - done);
}

/* One output of the filter, still spread over the lanes. */
INLINE_AVX2 __m256 sinc_products(const float *rows, int taps, const float *in, uint64_t position)
{
    const float *near = in + (position >> 32) + 1 - taps / 2;
    const float *row = rows + (size_t)((uint32_t)position >> (32 - SINC_PHASE_BITS)) * taps;
    __m256 sums = _mm256_loadu_ps(near) * _mm256_loadu_ps(row);
#pragma GCC unroll 8
    for (int tap = LANES; tap < taps; tap += LANES)
        sums = _mm256_fmadd_ps(_mm256_loadu_ps(near + tap), _mm256_loadu_ps(row + tap), sums);
    return sums;
}

/* Adds neighbouring lanes: what haddps does, but some processors run that from microcode. */
INLINE_AVX2 __m256 add_pairs(__m256 a, __m256 b)
{
    return _mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0)) +
           _mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1));
}

INLINE_AVX2 void sinc_loop(const struct sinc *sinc, int taps, const float *in, struct stride stride,
                           float *out, int count)
{
    const float *rows = sinc->rows;
    int done = 0;
    for (; done + 4 <= count; done += 4, stride.position += 4 * stride.step) {
        const __m256 a = sinc_products(rows, taps, in, stride.position);
        const __m256 b = sinc_products(rows, taps, in, stride.position + stride.step);
        const __m256 c = sinc_products(rows, taps, in, stride.position + 2 * stride.step);
        const __m256 d = sinc_products(rows, taps, in, stride.position + 3 * stride.step);
        const __m256 halves = add_pairs(add_pairs(a, b), add_pairs(c, d));
        _mm_storeu_ps(out + done,
                      _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1));
    }
    if (done < count)
        portable_kernels.sinc(sinc, in, stride, out + done, count - done);
}

/* The interpolator's lengths get loops of their own, fully unrolled. */
TARGET_AVX2 static void avx2_sinc(const struct sinc *sinc, const float *in, struct stride stride,
                                  float *out, int count)
{
    if (sinc->taps == LANES)
        sinc_loop(sinc, LANES, in, stride, out, count);
    else if (sinc->taps == 2 * LANES)
        sinc_loop(sinc, 2 * LANES, in, stride, out, count);
    else if (sinc->taps == 3 * LANES)
        sinc_loop(sinc, 3 * LANES, in, stride, out, count);
    else if (sinc->taps == 4 * LANES)
        sinc_loop(sinc, 4 * LANES, in, stride, out, count);
    else if (sinc->taps == 5 * LANES)
        sinc_loop(sinc, 5 * LANES, in, stride, out, count);
    else if (sinc->taps == 6 * LANES)
        sinc_loop(sinc, 6 * LANES, in, stride, out, count);
    else
        portable_kernels.sinc(sinc, in, stride, out, count);
}

static void widest_sinc(const struct sinc *sinc, const float *in, struct stride stride, float *out,
                        int count)
{
    const int done = avx512_sinc(sinc, in, stride, out, count);
    stride.position += (uint64_t)done * stride.step;
    if (done < count)
        avx2_sinc(sinc, in, stride, out + done, count - done);
}

TARGET_AVX2 static void avx2_fade(float *samples, struct slope share, int count)
{
    fade_loop(samples, share, count);
}

/* Runs y = x + pole * y across the lanes, from rest, in three doublings. */
INLINE_AVX2 __m256 recur_from_rest(__m256 x, __m256 pole, __m256 pole_squared, __m256 upper_carry)
{
    x = _mm256_fmadd_ps((__m256)_mm256_slli_si256((__m256i)x, sizeof(float)), pole, x);
    x = _mm256_fmadd_ps((__m256)_mm256_slli_si256((__m256i)x, 2 * sizeof(float)), pole_squared, x);
    return _mm256_fmadd_ps(_mm256_permutevar8x32_ps(x, _mm256_set1_epi32(3)), upper_carry, x);
}

/* A one-pole low-pass that takes LANES samples at a time. */
struct lane_lowpass {
    __m256 pole, pole_squared, upper_carry, carry, block_decay;
    __m256 last;
};

INLINE_AVX2 struct lane_lowpass lane_lowpass_of(const struct lowpass *lowpass, float state)
{
    const float *powers = lowpass->powers;
    return (struct lane_lowpass){
        .pole = _mm256_set1_ps(powers[0]),
        .pole_squared = _mm256_set1_ps(powers[1]),
        .upper_carry = _mm256_insertf128_ps(_mm256_setzero_ps(), _mm_loadu_ps(powers), 1),
        .carry = _mm256_loadu_ps(powers),
        .block_decay = _mm256_set1_ps(powers[LANES - 1]),
        .last = _mm256_set1_ps(state)};
}

/* Each block is filtered as if from rest, and the state's decay is added after. Only that last step
 * waits for the block before. The result is still to be multiplied by 1 - pole. */
INLINE_AVX2 __m256 lane_lowpass_run(struct lane_lowpass *filter, __m256 dry)
{
    const __m256 from_rest =
        recur_from_rest(dry, filter->pole, filter->pole_squared, filter->upper_carry);
    const __m256 sum = _mm256_fmadd_ps(filter->carry, filter->last, from_rest);
    filter->last =
        _mm256_fmadd_ps(filter->block_decay, filter->last,
                        _mm256_permutevar8x32_ps(from_rest, _mm256_set1_epi32(LANES - 1)));
    return sum;
}

TARGET_AVX2 static void avx2_dull(const struct lowpass *lowpass, float *state, const float *in,
                                  struct slope share, float *out, int count)
{
    struct lane_lowpass filter = lane_lowpass_of(lowpass, *state);
    const __m256 gain = 1 - filter.pole, advance = _mm256_set1_ps(share.step * LANES);
    __m256 shares = slope_at(share, 0);
    for (int done = 0; done < count; done += LANES, shares += advance) {
        const __m256 dry = _mm256_loadu_ps(in + done), sum = lane_lowpass_run(&filter, dry);
        _mm256_storeu_ps(out + done, _mm256_fmadd_ps(_mm256_fmsub_ps(sum, gain, dry), shares, dry));
    }
    *state = _mm256_cvtss_f32(filter.last);
}

INLINE_AVX2 void add_lanes(__m256 samples, float gain, float *out)
{
    _mm256_storeu_ps(out, _mm256_fmadd_ps(samples, _mm256_set1_ps(gain), _mm256_loadu_ps(out)));
}

TARGET_AVX2 static void avx2_dull_and_add(const struct lowpass *lowpass, float *state,
                                          const float *in, float share,
                                          const struct outlet outlets[OUTLETS], int count)
{
    _Static_assert(OUTLETS == 3, "each has a name here");
    const struct outlet first = outlets[0], second = outlets[1], third = outlets[2];
    struct lane_lowpass filter = lane_lowpass_of(lowpass, *state);
    /* The weight of the dry signal is left to the gains, which saves a step. */
    const float kept = 1 - share;
    const __m256 weight = (1 - filter.pole) * (share / kept);
    for (int done = 0; done < count; done += LANES) {
        const __m256 dry = _mm256_loadu_ps(in + done);
        const __m256 dulled = _mm256_fmadd_ps(lane_lowpass_run(&filter, dry), weight, dry);
        add_lanes(dulled, first.gain * kept, first.out + done);
        add_lanes(dulled, second.gain * kept, second.out + done);
        add_lanes(dulled, third.gain * kept, third.out + done);
    }
    *state = _mm256_cvtss_f32(filter.last);
}

INLINE_AVX2 void add_loop(const float *in, struct slope gain, bool steady, float *out, int count)
{
    const __m256 advance = _mm256_set1_ps(gain.step * LANES);
    __m256 gains = slope_at(gain, 0);
    for (const float *end = in + count; in < end; in += KERNEL_BLOCK, out += KERNEL_BLOCK) {
#pragma GCC unroll 4
        for (int i = 0; i < KERNEL_BLOCK; i += LANES) {
            const __m256 sums = _mm256_loadu_ps(out + i);
            _mm256_storeu_ps(out + i, _mm256_fmadd_ps(_mm256_loadu_ps(in + i), gains, sums));
            if (!steady)
                gains += advance;
        }
    }
}

TARGET_AVX2 static void avx2_add(const float *in, struct slope gain, float *out, int count)
{
    if (gain.step == 0)
        add_loop(in, gain, true, out, count);
    else
        add_loop(in, gain, false, out, count);
}

TARGET_AVX2 static void avx2_scale(float *samples, struct slope gain, int count)
{
    scale_loop(samples, gain, count);
}

/* Even and odd taps are summed apart, which keeps eight sums going at once. */
TARGET_AVX2 static void avx2_convolve(const float *response, int taps, const float *in, float *out,
                                      int count)
{
    enum { VECTORS = KERNEL_BLOCK / LANES };
    for (int done = 0; done < count; done += KERNEL_BLOCK) {
        __m256 sums[2][VECTORS] = {{{0}}};
        for (int tap = 0; tap < taps; tap += 2) {
#pragma GCC unroll 8
            for (int i = 0; i < 2 * VECTORS; i++) {
                const int odd = i / VECTORS, vector = i % VECTORS;
                const __m256 past = _mm256_loadu_ps(in + done + vector * LANES - tap - odd);
                sums[odd][vector] =
                    _mm256_fmadd_ps(past, _mm256_set1_ps(response[tap + odd]), sums[odd][vector]);
            }
        }
#pragma GCC unroll 4
        for (int vector = 0; vector < VECTORS; vector++) {
            float *to = out + done + vector * LANES;
            _mm256_storeu_ps(to, _mm256_loadu_ps(to) + (sums[0][vector] + sums[1][vector]));
        }
    }
}

TARGET_AVX2 static void avx2_allpass(float *delayed, float feedback, float *samples, int count)
{
    allpass_loop(delayed, feedback, samples, count);
}

TARGET_AVX2 static void avx2_smooth(const float *in, int apart, float share, struct slope gain,
                                    float *out, int count)
{
    smooth_loop(in, apart, share, gain, out, count);
}

TARGET_AVX2 static void avx2_hadamard(float (*rows)[QUANTUM_MAX], int count)
{
    hadamard_loop(rows, count);
}

TARGET_AVX2 static float avx2_peak(const float *samples, int count)
{
    return peak_loop(samples, count);
}

#define ALL_BUT_INTERPOLATION                                                \
    .fade = avx2_fade, .allpass = avx2_allpass, .dull = avx2_dull,           \
    .dull_and_add = avx2_dull_and_add, .add = avx2_add, .scale = avx2_scale, \
    .convolve = avx2_convolve, .smooth = avx2_smooth, .hadamard = avx2_hadamard, .peak = avx2_peak

const struct kernels avx2_kernels = {.cubic = avx2_cubic, .sinc = avx2_sinc, ALL_BUT_INTERPOLATION};
const struct kernels avx512_kernels = {
    .cubic = avx512_cubic, .sinc = widest_sinc, ALL_BUT_INTERPOLATION};

#endif
