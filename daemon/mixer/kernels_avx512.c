/* The kernels that gain from AVX-512. */
#include "mixer/kernels.h"

#if CPU_X86

#include <immintrin.h>

#include "messages/clip.h"

enum { WIDE_LANES = 16, WIDE_TAPS_MAX = 24 };

/* The points of all the curves lie in two vectors of the input, from which one instruction picks
 * any. */
TARGET_AVX512 void avx512_cubic(const float *in, struct stride stride, float *out, int count)
{
    enum { FRACTION_BITS = 26, ONE = 1 << FRACTION_BITS, SHIFT = 32 - FRACTION_BITS };
    const __m512i one = _mm512_set1_epi32(1);
    const __m512i steps =
        _mm512_mullo_epi32(_mm512_set1_epi32((int32_t)(stride.step >> SHIFT)),
                           _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    /* The second vector is read only as far as the last curve can reach. */
    const int reach = (int)((WIDE_LANES - 1) * stride.step >> 32) + 1 + CUBIC_REACH;
    const __mmask16 needed = (__mmask16)(((1U << reach) - 1) >> WIDE_LANES);
    int done = 0;
    for (; done + WIDE_LANES <= count;
         done += WIDE_LANES, stride.position += WIDE_LANES * stride.step) {
        const float *first = in + (stride.position >> 32) - 1;
        const __m512 low = _mm512_loadu_ps(first);
        const __m512 high = _mm512_maskz_loadu_ps(needed, first + WIDE_LANES);
        const __m512i offsets = _mm512_add_epi32(
            steps, _mm512_set1_epi32((int32_t)((uint32_t)stride.position >> SHIFT)));
        __m512i indices = _mm512_srli_epi32(offsets, FRACTION_BITS);
        __m512 points[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++, indices = _mm512_add_epi32(indices, one))
            points[i] = _mm512_permutex2var_ps(low, indices, high);
        const __m512 a = points[0], b = points[1], c = points[2], d = points[3];

        const __m512 t = _mm512_cvtepi32_ps(_mm512_and_si512(offsets, _mm512_set1_epi32(ONE - 1))) *
                         (1.0f / ONE);
        const __m512 fall = b - c;
        const __m512 cube = _mm512_fmadd_ps(fall, _mm512_set1_ps(3), d - a);
        const __m512 square = (a - b) - fall - cube;
        const __m512 rise = _mm512_fmadd_ps(_mm512_fmadd_ps(cube, t, square), t, c - a);
        _mm512_storeu_ps(out + done, _mm512_fmadd_ps(rise, t * 0.5f, b));
    }
    if (done < count)
        portable_kernels.cubic(in, stride, out + done, count - done);
}

/* The filter's curves need no gathering, as its rows would: they are the same for every lane. */
ALWAYS_INLINE TARGET_AVX512 __m512 weigh_by_curves(const struct sinc *sinc, int taps,
                                                   const __m512 *points, __m512 time)
{
    __m512 terms[SINC_TERMS] = {0};
#pragma GCC unroll 12
    for (int tap = 0; tap < taps / 2; tap++) {
        const __m512 own = points[tap], mirrored = points[taps - 1 - tap];
        const __m512 for_even = own + mirrored, for_odd = own - mirrored;
#pragma GCC unroll 5
        for (int power = 0; power < SINC_TERMS; power++)
            terms[power] = _mm512_fmadd_ps(power % 2 ? for_odd : for_even,
                                           _mm512_set1_ps(sinc->curves[tap][power]), terms[power]);
    }
    __m512 sum = terms[SINC_TERMS - 1];
#pragma GCC unroll 4
    for (int power = SINC_TERMS - 2; power >= 0; power--)
        sum = _mm512_fmadd_ps(sum, time, terms[power]);
    return sum;
}

/* A lane is an output, as in the cubic. Two vectors of the input serve `taps_a_load` taps. */
ALWAYS_INLINE TARGET_AVX512 int sinc_loop(const struct sinc *sinc, int taps, int taps_a_load,
                                          const float *in, struct stride stride, float *out,
                                          int count)
{
    uint32_t frames[WIDE_LANES], fractions[WIDE_LANES];
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        frames[lane] = (uint32_t)(lane * stride.step >> 32);
        fractions[lane] = (uint32_t)(lane * stride.step);
    }
    const __m512i lane_frames = _mm512_loadu_si512(frames), one = _mm512_set1_epi32(1);
    const __m512i lane_fractions = _mm512_loadu_si512(fractions);
    int done = 0;
    for (; done + WIDE_LANES <= count;
         done += WIDE_LANES, stride.position += WIDE_LANES * stride.step) {
        const __m512i fraction =
            _mm512_add_epi32(lane_fractions, _mm512_set1_epi32((int32_t)stride.position));
        const __mmask16 carries = _mm512_cmplt_epu32_mask(fraction, lane_fractions);
        const __m512i starts = _mm512_mask_add_epi32(lane_frames, carries, lane_frames, one);
        const float *first = in + (stride.position >> 32) + 1 - taps / 2;
        __m512 points[WIDE_TAPS_MAX];
#pragma GCC unroll 24
        for (int tap = 0; tap < taps; tap++) {
            const int further = tap % taps_a_load;
            const float *loaded = first + tap - further;
            points[tap] = _mm512_permutex2var_ps(
                _mm512_loadu_ps(loaded), _mm512_add_epi32(starts, _mm512_set1_epi32(further)),
                _mm512_loadu_ps(loaded + WIDE_LANES));
        }
        const __m512 phases = _mm512_cvtepi32_ps(_mm512_srli_epi32(fraction, 32 - SINC_PHASE_BITS));
        _mm512_storeu_ps(out + done, weigh_by_curves(sinc, taps, points, SINC_TIME(phases)));
    }
    return done;
}

/* Whether two vectors hold all the lanes' points, and end within a clip's guard. */
static bool fits_two_vectors(int taps, int taps_a_load, struct stride stride)
{
    const int spread = (int)(((WIDE_LANES - 1) * stride.step + STRIDE_ONE - 1) >> 32);
    const int last_read = taps / 2 - taps_a_load + 2 * WIDE_LANES;
    return spread + taps_a_load <= 2 * WIDE_LANES && last_read - (spread - 1) < CLIP_GUARD_FRAMES;
}

TARGET_AVX512 int avx512_sinc(const struct sinc *sinc, const float *in, struct stride stride,
                              float *out, int count)
{
    if (sinc->taps == 8 && fits_two_vectors(8, 8, stride))
        return sinc_loop(sinc, 8, 8, in, stride, out, count);
    if (sinc->taps == 16 && fits_two_vectors(16, 8, stride))
        return sinc_loop(sinc, 16, 8, in, stride, out, count);
    if (sinc->taps == WIDE_TAPS_MAX && fits_two_vectors(WIDE_TAPS_MAX, 2, stride))
        return sinc_loop(sinc, WIDE_TAPS_MAX, 2, in, stride, out, count);
    return 0;
}

#endif
