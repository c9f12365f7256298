#include "mixer/binaural.h"

#include <assert.h>

void binaural_init(struct binaural *binaural, const struct hrtf *hrtf)
{
    assert(hrtf->taps % LANES == 0 && hrtf->taps <= HRTF_TAPS_MAX);
    binaural->bus.channels = binaural->channels;
    binaural->hrtf = *hrtf;
}

static void filter_channel(struct binaural *binaural, const struct mix_context *context,
                           int channel, float *ear)
{
    const int taps = binaural->hrtf.taps, quantum = context->quantum;
    int *frames_to_ring = &binaural->frames_to_ring[channel];
    *frames_to_ring = binaural->bus.used & channel_bit(channel) ? taps : *frames_to_ring - quantum;
    if (*frames_to_ring > 0)
        binaural->ringing |= channel_bit(channel);

    float *recent = binaural->recent[channel];
    memcpy(recent + taps, bus_open(&binaural->bus, channel), quantum * sizeof *recent);
    context->kernels->convolve(
        binaural->hrtf.responses[channel % EAR_CHANNELS][channel / EAR_CHANNELS], taps,
        recent + taps, ear, quantum);
    memmove(recent, recent + quantum, taps * sizeof *recent);
}

void binaural_render(struct binaural *binaural, const struct mix_context *context, struct bus *ears)
{
    uint64_t channels = binaural->bus.used | binaural->ringing;
    binaural->ringing = 0;
    while (channels) {
        const int channel = channels_take(&channels);
        float *ear = bus_open(ears, channel / EAR_CHANNELS);
        if (channel % EAR_CHANNELS == EAR_DIRECT_CHANNEL)
            context->kernels->add(binaural->channels[channel], (struct slope){1}, ear,
                                  context->quantum);
        else
            filter_channel(binaural, context, channel, ear);
    }
    binaural->bus.used = 0;
}
