#include "mixer/kernels.h"

#include "base/numbers.h"

const struct kernels *kernels_best(void)
{
#if CPU_X86
    if (cpu_has_avx512())
        return &avx512_kernels;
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
