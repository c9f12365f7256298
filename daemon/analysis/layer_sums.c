#include "analysis/layer_sums.h"

#include <string.h>

void group_sums_portable(const int16_t *inputs, int count, const int8_t *weights, int units,
                         int32_t totals[GROUP_UNITS])
{
    int32_t sums[GROUP_UNITS] = {0};
    for (int i = 0; i < count; i += 2, weights += 2 * units)
        for (int unit = 0; unit < GROUP_UNITS; unit++)
            sums[unit] += inputs[i] * weights[2 * unit] + inputs[i + 1] * weights[2 * unit + 1];
    memcpy(totals, sums, sizeof sums);
}

#if CPU_X86
#include <immintrin.h>

static int32_t pair_at(const int16_t *inputs)
{
    int32_t pair;
    memcpy(&pair, inputs, sizeof pair);
    return pair;
}

TARGET_AVX2 void group_sums_avx2(const int16_t *inputs, int count, const int8_t *weights, int units,
                                 int32_t totals[GROUP_UNITS])
{
    enum { VECTORS = GROUP_UNITS / 8 };
    __m256i sums[VECTORS] = {0};
    for (int i = 0; i < count; i += 2, weights += 2 * units) {
        const __m256i pair = _mm256_set1_epi32(pair_at(inputs + i));
#pragma GCC unroll 4
        for (int v = 0; v < VECTORS; v++) {
            const __m128i bytes = _mm_loadu_si128((const __m128i *)weights + v);
            const __m256i products = _mm256_madd_epi16(pair, _mm256_cvtepi8_epi16(bytes));
            sums[v] = _mm256_add_epi32(sums[v], products);
        }
    }
#pragma GCC unroll 4
    for (int v = 0; v < VECTORS; v++)
        _mm256_storeu_si256((__m256i *)totals + v, sums[v]);
}

TARGET_AVX512 void group_sums_avx512(const int16_t *inputs, int count, const int8_t *weights,
                                     int units, int32_t totals[GROUP_UNITS])
{
    enum { VECTORS = GROUP_UNITS / 16 };
    __m512i sums[VECTORS] = {0};
    for (int i = 0; i < count; i += 2, weights += 2 * units) {
        const __m512i pair = _mm512_set1_epi32(pair_at(inputs + i));
#pragma GCC unroll 2
        for (int v = 0; v < VECTORS; v++) {
            const __m256i bytes = _mm256_loadu_si256((const __m256i *)weights + v);
            const __m512i products = _mm512_madd_epi16(pair, _mm512_cvtepi8_epi16(bytes));
            sums[v] = _mm512_add_epi32(sums[v], products);
        }
    }
#pragma GCC unroll 2
    for (int v = 0; v < VECTORS; v++)
        _mm512_storeu_si512((__m512i *)totals + v, sums[v]);
}
#endif

group_sums *fastest_group_sums(void)
{
#if CPU_X86
    if (cpu_has_avx512())
        return group_sums_avx512;
    if (cpu_has_avx2())
        return group_sums_avx2;
#endif
    return group_sums_portable;
}
