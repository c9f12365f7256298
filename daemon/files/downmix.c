#include "files/downmix.h"

#include <stdbool.h>

#include "base/numbers.h"

/* The roles of so many channels, where a file does not name them. */
static const char *const wave_orders[NAMED_CHANNELS_MAX + 1] = {
    [3] = "LRC", [4] = "LRlr", [5] = "LRClr", [6] = "LRCelr", [7] = "LRCeClr", [8] = "LRCelrlr"};
static const char *const vorbis_orders[NAMED_CHANNELS_MAX + 1] = {
    [3] = "LCR", [4] = "LRlr", [5] = "LCRlr", [6] = "LCRlre", [7] = "LCRlrCe", [8] = "LCRlrlre"};

char downmix_role(const struct sound_format *format, int channel)
{
    if (format->channels > NAMED_CHANNELS_MAX)
        return channel % 2 ? 'R' : 'L';
    if (format->order == ORDER_NAMED)
        return format->roles[channel];
    if (format->order == ORDER_VORBIS)
        return vorbis_orders[format->channels][channel];
    return wave_orders[format->channels][channel];
}

static float gain_of_role(char role, int side)
{
    if (role == "LR"[side])
        return 1;
    if (role == "lr"[side] || role == 'C')
        return M_SQRT1_2;
    return role == 'e' ? 0.5f : 0;
}

/* Two cardioids that face left and right, from B-format's W, X, Y and Z. */
static float ambisonic_gain(int channel, int side)
{
    if (channel == 0)
        return M_SQRT2;
    if (channel == 2)
        return side == 0 ? 1 : -1;
    return 0;
}

void downmix_gains(const struct sound_format *format, float (*gains)[2])
{
    const int count = format->channels;
    const bool ambisonic = format->order == ORDER_AMBISONIC;
    float power = 0;
    for (int channel = 0; channel < count; channel++)
        for (int side = 0; side < 2; side++) {
            const float gain = ambisonic ? ambisonic_gain(channel, side)
                                         : gain_of_role(downmix_role(format, channel), side);
            gains[channel][side] = gain;
            power += gain * gain;
        }
    /* Each side comes out as loud as one channel of a file whose channels are unrelated. */
    for (int channel = 0; channel < count; channel++)
        for (int side = 0; side < 2; side++)
            gains[channel][side] *= sqrtf(2 / power);
}
