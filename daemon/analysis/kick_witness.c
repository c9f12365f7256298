#include "analysis/kick_witness.h"

/* So many intervals must be even. The other kicks that are remembered may fall between them. */
enum { EVEN_INTERVALS = 4 };
static const float TOLERANCE_HOPS = 2.5f;
/* Slower kicks may be on every other beat, and faster ones on every third sixteenth. */
static const float SLOWEST_BPM = 98, FASTEST_BPM = 182;
static const float LAPSE_PERIODS = 1.2f;

static const float EVIDENCE[] = {0.8f, 1.5f, 0.8f}; /* in the slices from the kick on */
static const float PENALTY = -5, PERIOD_REACH = 0.04f;

static bool has_kick_near(const struct kick_witness *witness, float age)
{
    for (int i = 1; i < WITNESS_KICKS && witness->kicks[i] > 0; i++)
        if (fabsf((float)(witness->now - witness->kicks[i]) - age) <= TOLERANCE_HOPS)
            return true;
    return false;
}

/* Of the even kicks that end with this one, or 0. */
static float even_period(const struct kick_witness *witness)
{
    for (int first = EVEN_INTERVALS; first < WITNESS_KICKS && witness->kicks[first] > 0; first++) {
        const float period = (float)(witness->now - witness->kicks[first]) / EVEN_INTERVALS;
        const float bpm = 60 * HOPS_PER_SECOND / period;
        bool even = bpm >= SLOWEST_BPM && bpm <= FASTEST_BPM;
        for (int beats = 1; even && beats < EVEN_INTERVALS; beats++)
            even = has_kick_near(witness, (float)beats * period);
        if (even)
            return period;
    }
    return 0;
}

void kick_witness_hop(struct kick_witness *witness, bool kick)
{
    witness->now++;
    if ((float)(witness->now - witness->last_even_kick) > LAPSE_PERIODS * witness->period)
        witness->period = 0;
    if (!kick)
        return;
    memmove(witness->kicks + 1, witness->kicks, (WITNESS_KICKS - 1) * sizeof(int64_t));
    witness->kicks[0] = witness->now;
    const float period = even_period(witness);
    if (period > 0) {
        witness->period = period;
        witness->last_even_kick = witness->now;
    }
}

float kick_witness_evidence(const struct kick_witness *witness)
{
    const int64_t age = (witness->now - witness->last_even_kick) / HOPS_PER_SLICE;
    return witness->period > 0 && age < COUNT_OF(EVIDENCE) ? EVIDENCE[age] : 0;
}

void kick_witness_penalise(const struct kick_witness *witness, float penalties[PERIOD_COUNT])
{
    if (witness->period == 0)
        return;
    const float per_slice = HOPS_PER_SLICE / witness->period;
    for (int i = 0; i < PERIOD_COUNT; i++) {
        const float ratio = (float)(PERIOD_MIN + i) * per_slice;
        const float off = MIN(fabsf(ratio - 1), MIN(fabsf(ratio / 2 - 1), fabsf(ratio * 2 - 1)));
        penalties[i] += off > PERIOD_REACH ? PENALTY : 0;
    }
}
