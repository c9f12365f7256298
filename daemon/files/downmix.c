#include "files/downmix.h"

#include "base/numbers.h"

enum { NAMED_CHANNELS_MAX = 8 };

/* A letter for each channel: Left, Right, Centre, left and right surround, and effects. */
static const char *const wave_orders[NAMED_CHANNELS_MAX + 1] = {[3] = "LRC", "LRlr",    "LRClr",
                                                                "LRCelr",    "LRCeClr", "LRCelrlr"};
static const char *const vorbis_orders[NAMED_CHANNELS_MAX + 1] = {
    [3] = "LCR", "LRlr", "LCRlr", "LCRlre", "LCRlrCe", "LCRlrlre"};

static char role_of_position(int position)
{
    switch (position) {
    case SF_CHANNEL_MAP_LEFT:
    case SF_CHANNEL_MAP_FRONT_LEFT:
    case SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER:
        return 'L';
    case SF_CHANNEL_MAP_RIGHT:
    case SF_CHANNEL_MAP_FRONT_RIGHT:
    case SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER:
        return 'R';
    case SF_CHANNEL_MAP_REAR_LEFT:
    case SF_CHANNEL_MAP_SIDE_LEFT:
    case SF_CHANNEL_MAP_TOP_FRONT_LEFT:
    case SF_CHANNEL_MAP_TOP_REAR_LEFT:
        return 'l';
    case SF_CHANNEL_MAP_REAR_RIGHT:
    case SF_CHANNEL_MAP_SIDE_RIGHT:
    case SF_CHANNEL_MAP_TOP_FRONT_RIGHT:
    case SF_CHANNEL_MAP_TOP_REAR_RIGHT:
        return 'r';
    case SF_CHANNEL_MAP_LFE:
        return 'e';
    default:
        return 'C';
    }
}

static char role_of_channel(const struct sound_file *file, int channel)
{
    const int count = file->info.channels;
    if (count > NAMED_CHANNELS_MAX)
        return channel % 2 ? 'R' : 'L';
    /* For an AIFF or CAF file, libsndfile's map can be shorter than what it copies out of it. */
    const int kind = file->info.format & SF_FORMAT_TYPEMASK;
    int positions[NAMED_CHANNELS_MAX];
    if ((kind == SF_FORMAT_WAVEX || kind == SF_FORMAT_RF64) &&
        sf_command(file->handle, SFC_GET_CHANNEL_MAP_INFO, positions, count * (int)sizeof(int)))
        return role_of_position(positions[channel]);
    return (kind == SF_FORMAT_OGG ? vorbis_orders : wave_orders)[count][channel];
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
    return channel != 2 ? 0 : side == 0 ? 1 : -1;
}

void downmix_gains(const struct sound_file *file, float (*gains)[2])
{
    const int count = file->info.channels;
    const bool ambisonic =
        sf_command(file->handle, SFC_WAVEX_GET_AMBISONIC, NULL, 0) == SF_AMBISONIC_B_FORMAT;
    float power = 0;
    for (int channel = 0; channel < count; channel++)
        for (int side = 0; side < 2; side++) {
            const float gain = ambisonic ? ambisonic_gain(channel, side)
                                         : gain_of_role(role_of_channel(file, channel), side);
            gains[channel][side] = gain;
            power += gain * gain;
        }
    /* Each side comes out as loud as one channel of a file whose channels are unrelated. */
    for (int channel = 0; channel < count; channel++)
        for (int side = 0; side < 2; side++)
            gains[channel][side] *= sqrtf(2 / power);
}
