/* What the processor can do, for the code that picks an instruction set at run time. */
#pragma once

#include <stdbool.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#define CPU_X86 1
#define TARGET_AVX2 __attribute__((target("avx2,fma")))
#define TARGET_AVX512 __attribute__((target("avx512f,avx512bw,avx2,fma")))
#else
#define CPU_X86 0
#endif

/* Compiles a function of plain C for AVX2 as well, and has the loader pick. Both give the same
 * bits. Clang and the sanitizers get the baseline alone, so the tests meet both. */
#if CPU_X86 && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx2", "default"), flatten))
#else
#define VECTORISED
#endif

/* For a kernel that is written once and compiled into each instruction set's entry point. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

static inline bool cpu_has_avx2(void)
{
#if CPU_X86
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return false;
#endif
}

/* With VBMI2, which the early processors that slowed their clocks for AVX-512 lack. */
static inline bool cpu_has_avx512(void)
{
#if CPU_X86
    return cpu_has_avx2() && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vbmi2");
#else
    return false;
#endif
}

/* Makes the calling thread treat denormal numbers as zero; decaying filters crawl otherwise. */
static inline void cpu_flush_denormals(void)
{
#if CPU_X86
    const unsigned flush_to_zero = 1U << 15, denormals_are_zero = 1U << 6;
    _mm_setcsr(_mm_getcsr() | flush_to_zero | denormals_are_zero);
#elif defined(__aarch64__)
    unsigned long control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(control | 1UL << 24));
#endif
}
