#include "mixer/crossover.h"

#include "base/numbers.h"

enum band { BAND_LOW, BAND_HIGH };

void crossover_init(struct crossover *crossover, const struct layout *layout)
{
    *crossover = (struct crossover){0};
    for (int channel = 0; channel < layout->channels; channel++)
        if (layout->speakers[channel].role == SPEAKER_PLACED)
            crossover->speaker_channels |= channel_bit(channel);
        else if (layout->speakers[channel].role == SPEAKER_LFE)
            crossover->lfe_channels |= channel_bit(channel);
}

void crossover_begin(struct crossover *crossover, const struct mix_context *context,
                     float corner_hz, bool at_once)
{
    const float share = corner_hz > 0 && crossover->lfe_channels ? 1 : 0;
    if (corner_hz > 0 && corner_hz != crossover->corner_hz) {
        crossover->corner_hz = corner_hz;
        crossover->warped_corner = tanf(PI_F * corner_hz / (float)context->rate_hz);
    }
    if (at_once)
        crossover->share = slew_at(share);
    slew_aim(&crossover->share, share, context->slew_quanta);
    slew_step(&crossover->share);
}

/* Two state-variable filters in a row, each damped as Butterworth's. */
ALWAYS_INLINE void filter_run(struct crossover_filter *filter, float corner, enum band wanted,
                              const float *in, float *out, int count)
{
    const float damping = (float)M_SQRT2 + corner, scale = 1 / (1 + corner * damping);
    struct crossover_filter now = *filter;
    for (int i = 0; i < count; i++) {
        float sample = in[i];
        for (struct crossover_stage *stage = now.stages; stage < now.stages + 2; stage++) {
            const float high = scale * (sample - stage->low - damping * stage->band);
            const float band = stage->band + corner * high, low = stage->low + corner * band;
            stage->band = band + corner * high;
            stage->low = low + corner * band;
            sample = wanted == BAND_LOW ? low : high;
        }
        out[i] = sample;
    }
    /* After an overflow it would never be finite again. */
    *filter = isfinite(now.stages[1].low) ? now : (struct crossover_filter){0};
}

uint64_t crossover_run(struct crossover *crossover, const struct mix_context *context,
                       struct bus *bus, int offset, int count)
{
    const uint64_t speakers = bus->used & crossover->speaker_channels;
    if (!speakers || (crossover->share.from == 0 && crossover->share.to == 0))
        return 0;
    const struct slope share =
        slope_between(crossover->share.from, crossover->share.to, context->quantum);
    float sum[QUANTUM_MAX] = {0}, filtered[QUANTUM_MAX];
    for (uint64_t channels = speakers; channels;) {
        const int channel = channels_take(&channels);
        float *samples = bus->channels[channel] + offset;
        filter_run(&crossover->highpasses[channel], crossover->warped_corner, BAND_HIGH, samples,
                   filtered, count);
        for (int i = 0; i < count; i++) {
            sum[i] += samples[i];
            samples[i] = lerp(samples[i], filtered[i], slope_value(share, offset + i));
        }
    }
    filter_run(&crossover->lowpass, crossover->warped_corner, BAND_LOW, sum, filtered, count);
    /* Subwoofers that play the same add up as amplitudes. */
    const float gain = 1 / (float)__builtin_popcountll(crossover->lfe_channels);
    for (uint64_t channels = crossover->lfe_channels; channels;) {
        float *samples = bus_open(bus, channels_take(&channels)) + offset;
        for (int i = 0; i < count; i++)
            samples[i] += gain * filtered[i] * slope_value(share, offset + i);
    }
    return crossover->lfe_channels;
}
