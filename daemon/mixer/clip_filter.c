#include "mixer/clip_filter.h"

#include "base/numbers.h"
#include "messages/cue.h"

/* As a share of the rate. */
#define CORNER_MAX 0.45f

static float octaves_below_open(float corner_hz)
{
    return corner_hz > 0 && corner_hz < CUE_LOWPASS_OPEN_HZ ? log2f(CUE_LOWPASS_OPEN_HZ / corner_hz)
                                                            : 0;
}

void clip_filter_start(struct clip_filter *filter, float corner_hz)
{
    *filter = (struct clip_filter){.octaves = slew_at(octaves_below_open(corner_hz))};
}

void clip_filter_aim(struct clip_filter *filter, const struct mix_context *context, float corner_hz)
{
    slew_aim(&filter->octaves, octaves_below_open(corner_hz), context->slew_quanta);
}

/* A state-variable filter with trapezoidal integrators, damped as Butterworth's. */
const float *clip_filter_run(struct clip_filter *filter, const struct mix_context *context,
                             int side, const float *samples, float *scratch)
{
    struct clip_filter_side *state = &filter->sides[side];
    if (filter->octaves.from == 0 && filter->octaves.to == 0) {
        state->is_running = false;
        return samples;
    }
    if (!state->is_running)
        *state = (struct clip_filter_side){.is_running = true, .low = samples[0]};
    const float corner = CUE_LOWPASS_OPEN_HZ * exp2f(-filter->octaves.to) / (float)context->rate_hz;
    const float gain = tanf(PI_F * MIN(corner, CORNER_MAX));
    const float feedback = 1 / (1 + gain * (gain + (float)M_SQRT2));
    float band_state = state->band, low_state = state->low;
    for (int i = 0; i < context->quantum; i++) {
        const float band = feedback * (band_state + gain * (samples[i] - low_state));
        const float low = low_state + gain * band;
        band_state = 2 * band - band_state;
        low_state = 2 * low - low_state;
        scratch[i] = low;
    }
    state->band = band_state;
    state->low = low_state;
    return scratch;
}
