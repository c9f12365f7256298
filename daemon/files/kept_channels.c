#include "files/kept_channels.h"

#include <math.h>

#include "files/downmix.h"

enum { AMBIX_CHANNELS = 4 };

_Static_assert((int)CLIP_CHANNELS_MAX <= NAMED_CHANNELS_MAX, "every kept channel has a role");

/* Of a role, among the channels before `end`. */
static int count_role(const struct sound_format *format, char role, int end)
{
    int count = 0;
    for (int channel = 0; channel < end; channel++)
        if (downmix_role(format, channel) == role)
            count++;
    return count;
}

/* Quad is a square, and the others are as ITU-R BS.775 and BS.2051 have them. */
static float azimuth_degrees(const struct sound_format *format, int channel)
{
    const char role = downmix_role(format, channel);
    const bool is_quad = format->channels == 4 && count_role(format, 'C', format->channels) == 0;
    const bool is_first = count_role(format, role, channel) == 0;
    const float side = role == 'L' || role == 'l' ? -1 : 1;
    if (role == 'e')
        return CLIP_LFE_DEGREES;
    if (role == 'C')
        return is_first ? 0 : 180;
    if (role == 'L' || role == 'R')
        return side * (is_quad ? 45 : 30);
    if (count_role(format, role, format->channels) == 1)
        return side * (is_quad ? 135 : 110);
    /* A WAV file has the back speakers before those at the sides, and an Ogg file after. */
    const bool is_back = format->order == ORDER_VORBIS ? !is_first : is_first;
    return side * (is_back ? 135 : 90);
}

bool kept_channels_choose(struct kept_channels *kept, const struct sound_format *format,
                          enum POOL_CHANNELS wanted, struct clip *clip, struct error *error)
{
    const int channels = format->channels;
    *kept = (struct kept_channels){0};
    if (wanted == POOL_CHANNELS_AUTO || channels <= 2)
        return true;
    if (format->order == ORDER_AMBISONIC) {
        /* B-format has W, X, Y and perhaps Z, with W 3 dB down. */
        const bool has_height = channels == 4 || channels >= 6;
        *kept = (struct kept_channels){.count = AMBIX_CHANNELS,
                                       .in_file = channels,
                                       .sources = {0, 2, has_height ? 3 : 0, 1},
                                       .gains = {M_SQRT2, 1, has_height ? 1 : 0, 1}};
        clip->form = CLIP_AMBIX;
        return true;
    }
    if (wanted == POOL_CHANNELS_AMBIX && channels < AMBIX_CHANNELS)
        return error_set(
            error,
            "it has %d channels, and AmbiX has 4 or more; put it in a pool with channels = direct",
            channels);
    if (wanted == POOL_CHANNELS_DIRECT && channels > CLIP_CHANNELS_MAX)
        return error_set(error,
                         "it has %d channels, and channels = direct keeps at most %d; export it "
                         "with fewer, or use auto",
                         channels, CLIP_CHANNELS_MAX);
    clip->form = wanted == POOL_CHANNELS_AMBIX ? CLIP_AMBIX : CLIP_SPEAKERS;
    kept->count = clip->form == CLIP_AMBIX ? AMBIX_CHANNELS : channels;
    kept->in_file = channels;
    for (int channel = 0; channel < kept->count; channel++) {
        kept->sources[channel] = channel;
        kept->gains[channel] = 1;
        if (clip->form == CLIP_SPEAKERS)
            clip->azimuths_degrees[channel] = azimuth_degrees(format, channel);
    }
    return true;
}
