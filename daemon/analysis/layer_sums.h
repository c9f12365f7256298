/* The inner loop of a network's layer. Its sums are of integers, so every instruction set gives
 * the same ones.
 *
 * The units are in groups of GROUP_UNITS; only the last group may be smaller. A group's weights are
 * each unit's two for the first pair of inputs, then each unit's two for the next pair, and so on.
 * So each lane of a vector sums for one unit, and lanes never have to be added together. */
#pragma once

#include <stdint.h>

#include "base/cpu.h"

/* A smaller group is read as if it were whole, so that many spare bytes must follow the weights. */
enum { GROUP_UNITS = 32, SPARE_WEIGHTS = 2 * GROUP_UNITS };

/* Of one group. `count` is even. Totals beyond `units` mean nothing. */
typedef void group_sums(const int16_t *inputs, int count, const int8_t *weights, int units,
                        int32_t totals[GROUP_UNITS]);

group_sums group_sums_portable;
#if CPU_X86
group_sums group_sums_avx2, group_sums_avx512;
#endif

group_sums *fastest_group_sums(void);
