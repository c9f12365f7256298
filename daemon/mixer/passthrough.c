#include "mixer/passthrough.h"

#include <assert.h>

#include "base/numbers.h"

enum { HOLD_MS = 100, RELEASE_MS = 500 };

/* A sample beyond this is a fault upstream, and must not hold the limiter down for long. */
static const float sample_max = 4;

void passthrough_init(struct passthrough *passthrough, int channels, int rate_hz)
{
    *passthrough = (struct passthrough){.envelope = 1,
                                        .decay = expf(-1000.0f / RELEASE_MS / (float)rate_hz),
                                        .hold_frames = rate_hz * HOLD_MS / 1000,
                                        .channels = channels};
}

static bool is_heard(const struct passthrough_feed *feed)
{
    return feed->samples && (feed->gain.start != 0 || feed->gain.step != 0);
}

static void add_feed(const struct passthrough_feed *feed, int side, struct passthrough_span span,
                     float *sum)
{
    const float *samples = feed->samples[side] + span.first;
    for (int i = 0; i < span.count; i++) {
        const float sample = isfinite(samples[i]) ? CLAMP(samples[i], -sample_max, sample_max) : 0;
        sum[i] += sample * (feed->gain.start + feed->gain.step * (float)(span.offset + i));
    }
}

static void limit(struct passthrough *passthrough, struct passthrough_span span,
                  float *const *outputs)
{
    assert(span.offset + span.count <= QUANTUM_MAX);
    float peaks[QUANTUM_MAX] = {0};
    for (int channel = 0; channel < passthrough->channels; channel++)
        for (int i = 0; i < span.count; i++)
            peaks[i] = MAX(peaks[i], fabsf(outputs[channel][span.first + i]));
    for (int i = 0; i < span.count; i++) {
        if (passthrough->frames_to_hold)
            passthrough->frames_to_hold--;
        else
            passthrough->envelope = MAX(passthrough->envelope * passthrough->decay, 1);
        if (peaks[i] > passthrough->envelope) {
            passthrough->envelope = peaks[i];
            passthrough->frames_to_hold = passthrough->hold_frames;
        }
        for (int channel = 0; channel < passthrough->channels && passthrough->envelope > 1;
             channel++)
            outputs[channel][span.first + i] /= passthrough->envelope;
    }
}

void passthrough_add(struct passthrough *passthrough, const struct panner *panner,
                     const struct passthrough_feed feeds[2], struct passthrough_span span,
                     float *const *outputs)
{
    const bool heard = is_heard(&feeds[0]) || is_heard(&feeds[1]);
    for (int side = 0; side < 2 && heard; side++) {
        float sum[QUANTUM_MAX] = {0};
        for (int feed = 0; feed < 2; feed++)
            if (is_heard(&feeds[feed]))
                add_feed(&feeds[feed], side, span, sum);
        for (int channel = 0; channel < passthrough->channels; channel++) {
            const float gain = panner->passthrough_gains[side][channel];
            for (int i = 0; i < span.count && gain != 0; i++)
                outputs[channel][span.first + i] += gain * sum[i];
        }
    }
    if (heard || passthrough->envelope > 1)
        limit(passthrough, span, outputs);
}
