#include "mixer/limiter.h"

#include <assert.h>

#include "base/numbers.h"

/* The hold outlasts half a cycle of the lowest bass, which would otherwise shake the gain. */
enum { HOLD_MS = 40, RELEASE_MS = 200 };

static const float ceiling = 0.98f;
/* A peak within this ratio of the ceiling renews the hold. */
static const float hold_margin = 1.06f;

void limiter_init(struct limiter *limiter, int rate_hz, int quantum)
{
    const float quantum_ms = 1000.0f * quantum / rate_hz;
    *limiter = (struct limiter){.gain = 1,
                                .release = 1 - expf(-quantum_ms / RELEASE_MS),
                                .quantum = quantum,
                                .hold_quanta = (int)ceilf(HOLD_MS / quantum_ms)};
}

static float gain_allowed(float peak)
{
    return peak > ceiling ? ceiling / peak : 1;
}

struct slope limiter_step(struct limiter *limiter, const float *peaks, int count)
{
    assert(count >= 2);
    const float from = MIN(limiter->gain, gain_allowed(peaks[0]));
    float most = gain_allowed(peaks[0]), lowest = most;
    for (int ahead = 1; ahead < count; ahead++) {
        const float allowed = gain_allowed(peaks[ahead]);
        lowest = MIN(lowest, allowed);
        /* On a straight line to what that quantum allows, by the time that it starts. */
        most = MIN(most, allowed + MAX(from - allowed, 0) * (float)(ahead - 1) / (float)ahead);
    }
    float to = from;
    if (lowest < 1 && lowest < from * hold_margin)
        limiter->quanta_to_hold = limiter->hold_quanta;
    else if (limiter->quanta_to_hold)
        limiter->quanta_to_hold--;
    else
        to = from > 0.999f ? 1 : lerp(from, 1, limiter->release);
    limiter->gain = MIN(to, most);
    return slope_between(from, limiter->gain, limiter->quantum);
}
