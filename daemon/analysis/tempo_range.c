#include "analysis/tempo_range.h"

/* A range narrower than an octave only leans on the tracker: music that fits it at no multiple
 * is better followed just outside it than at a tempo that is not its own. */
static const float BARRED = -20, UNWANTED = -1;
static const float EDGE = 1.01f;             /* a tempo on the edge is inside */
static const float SAME_TEMPO_SHARE = 0.03f; /* and one that hovers there keeps its fold */

static int fold_of(const struct tempo_range *range, float period)
{
    if (period > range->wide_longest * EDGE)
        return (int)ceilf(log2f(period / range->wide_longest));
    if (period * EDGE < range->wide_shortest)
        return -(int)ceilf(log2f(range->wide_shortest / period));
    return 0;
}

void tempo_range_set(struct tempo_range *range, float shortest, float longest)
{
    if (shortest == range->shortest && longest == range->longest)
        return;
    float middle = sqrtf(shortest * longest);
    *range = (struct tempo_range){.shortest = shortest,
                                  .longest = longest,
                                  .wide_shortest = MIN(shortest, middle / (float)M_SQRT2),
                                  .wide_longest = MAX(longest, middle * (float)M_SQRT2)};
    float first = CLAMP(range->wide_shortest, PERIOD_MIN, PERIOD_MAX / 2.0f);
    float last = CLAMP(range->wide_longest, 2 * PERIOD_MIN, PERIOD_MAX);
    for (int i = 0; i < PERIOD_COUNT; i++) {
        float period = PERIOD_MIN + i, folded = ldexpf(period, -fold_of(range, period));
        if (period < first - 1 || period > last + 1)
            range->penalties[i] = BARRED;
        else if (folded + 1 < shortest || folded - 1 > longest)
            range->penalties[i] = UNWANTED;
    }
}

int tempo_range_fold(struct tempo_range *range, float period)
{
    if (fabsf(period - range->folded_period) > SAME_TEMPO_SHARE * period) {
        range->folded_period = period;
        range->octaves = fold_of(range, period);
    }
    return range->octaves;
}
