#include "mixer/passthrough.h"

#include <assert.h>

#include "base/numbers.h"
#include "base/sample.h"

enum { HOLD_MS = 100, RELEASE_MS = 500 };

/* A sample beyond this must not hold the limiter down for long. */
static const float sample_max = 4;

void passthrough_init(struct passthrough *passthrough, int channels, int rate_hz)
{
    *passthrough = (struct passthrough){.envelope = 1,
                                        .decay = expf(-1000.0f / RELEASE_MS / (float)rate_hz),
                                        .hold_frames = rate_hz * HOLD_MS / 1000,
                                        .channels = channels,
                                        .rate_hz = rate_hz};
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
        const float sample = sample_or_silence(samples[i]);
        sum[i] += CLAMP(sample, -sample_max, sample_max) *
                  (feed->gain.start + feed->gain.step * (float)(span.offset + i));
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

static bool sides_share_a_channel(const struct passthrough *passthrough,
                                  const struct panner *panner)
{
    for (int channel = 0; channel < passthrough->channels; channel++)
        if (panner->passthrough_gains[0][channel] * panner->passthrough_gains[1][channel] > 0)
            return true;
    return false;
}

static void add_sides(struct passthrough *passthrough, const struct panner *panner,
                      const struct passthrough_feed feeds[2], struct passthrough_span span,
                      struct bus *music)
{
    float sums[2][QUANTUM_MAX] = {{0}};
    for (int side = 0; side < 2; side++)
        for (int feed = 0; feed < 2; feed++)
            if (is_heard(&feeds[feed]))
                add_feed(&feeds[feed], side, span, sums[side]);
    if (sides_share_a_channel(passthrough, panner))
        polarity_correct(&passthrough->polarity, sums[0], sums[1], span.count,
                         passthrough->rate_hz);
    for (int side = 0; side < 2; side++)
        for (int channel = 0; channel < passthrough->channels; channel++) {
            const float gain = panner->passthrough_gains[side][channel];
            if (gain == 0)
                continue;
            float *samples = bus_open(music, channel) + span.offset;
            for (int i = 0; i < span.count; i++)
                samples[i] += gain * sums[side][i];
        }
}

void passthrough_add(struct passthrough *passthrough, const struct mix_context *context,
                     const struct passthrough_feed feeds[2], struct alignment *alignment,
                     struct passthrough_span span, float *const *outputs)
{
    float channels[CHANNELS_MAX][QUANTUM_MAX];
    struct bus music = {.channels = channels};
    if (is_heard(&feeds[0]) || is_heard(&feeds[1]))
        add_sides(passthrough, &context->panner, feeds, span, &music);
    alignment_run(alignment, context, &music, span.offset, span.count);
    for (uint64_t used = music.used; used;) {
        const int channel = channels_take(&used);
        for (int i = 0; i < span.count; i++)
            outputs[channel][span.first + i] += channels[channel][span.offset + i];
    }
    if (music.used || passthrough->envelope > 1)
        limit(passthrough, span, outputs);
}
