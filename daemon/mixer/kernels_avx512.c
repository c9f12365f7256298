/* The one kernel that gains from AVX-512. */
#include "mixer/kernels.h"

#if CPU_X86

#include <immintrin.h>

enum { WIDE_LANES = 16 };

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

#endif
