/* What voices send to the effects that a set of outputs shares: the channels of a bus. */
#pragma once

#include <math.h>

#include "mixer/mix_context.h"

enum {
    SEND_REVERB,                                   /* one for each of the VOICE_STEMS */
    SEND_DECORRELATOR = SEND_REVERB + VOICE_STEMS, /* one for each of the FILLS */
    SEND_CHANNELS = SEND_DECORRELATOR + FILLS,
};

/* Whether a send has sound that an effect should take in. An effect would ring for ever with a
 * sample that is not finite, and for long with a huge one, so this drops or lowers such quanta. */
static inline bool send_admit(struct bus *sends, int channel, const struct mix_context *context)
{
    const float faintest = 1e-9f, loudest = 1000;
    if (!(sends->used & channel_bit(channel)))
        return false;
    const float peak = context->kernels->peak(sends->channels[channel], context->quantum);
    if (!isfinite(peak) || peak < faintest)
        return false;
    if (peak > loudest)
        context->kernels->scale(sends->channels[channel], (struct slope){loudest / peak},
                                context->quantum);
    return true;
}
