#include "files/sndfile_decoder.h"

#include "base/numbers.h"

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

static void describe(SNDFILE *handle, const SF_INFO *info, struct sound_format *format,
                     double *seconds)
{
    *seconds = (double)info->frames / info->samplerate;
    *format = (struct sound_format){.rate_hz = info->samplerate, .channels = info->channels};
    const int container = info->format & SF_FORMAT_TYPEMASK;
    /* For an AIFF or CAF file, libsndfile's map can be shorter than what it copies out of it. */
    const bool may_have_map = (container == SF_FORMAT_WAVEX || container == SF_FORMAT_RF64) &&
                              info->channels <= NAMED_CHANNELS_MAX;
    int positions[NAMED_CHANNELS_MAX];
    if (sf_command(handle, SFC_WAVEX_GET_AMBISONIC, NULL, 0) == SF_AMBISONIC_B_FORMAT) {
        format->order = ORDER_AMBISONIC;
    } else if (container == SF_FORMAT_OGG) {
        format->order = ORDER_VORBIS;
    } else if (may_have_map && sf_command(handle, SFC_GET_CHANNEL_MAP_INFO, positions,
                                          info->channels * (int)sizeof(int))) {
        format->order = ORDER_NAMED;
        for (int channel = 0; channel < info->channels; channel++)
            format->roles[channel] = role_of_position(positions[channel]);
    }
}

SNDFILE *sndfile_decoder_open(const char *path, struct sound_format *format, double *seconds)
{
    SF_INFO info = {0};
    SNDFILE *handle = sf_open(path, SFM_READ, &info);
    if (handle)
        describe(handle, &info, format, seconds);
    return handle;
}

static sf_count_t range_bytes(void *range)
{
    return ((const struct file_range *)range)->bytes;
}

static sf_count_t range_tell(void *range)
{
    return ((const struct file_range *)range)->position;
}

static sf_count_t range_seek(sf_count_t offset, int whence, void *range)
{
    return file_range_seek(range, offset, whence);
}

static sf_count_t range_read(void *buffer, sf_count_t bytes, void *range)
{
    const int64_t got = file_range_read(range, buffer, bytes);
    return MAX(got, 0);
}

SNDFILE *sndfile_decoder_open_range(struct file_range *range, struct sound_format *format,
                                    double *seconds)
{
    SF_VIRTUAL_IO io = {
        .get_filelen = range_bytes, .seek = range_seek, .read = range_read, .tell = range_tell};
    SF_INFO info = {0};
    range->position = 0;
    SNDFILE *handle = sf_open_virtual(&io, SFM_READ, &info, range);
    if (handle)
        describe(handle, &info, format, seconds);
    return handle;
}

int sndfile_decoder_read(SNDFILE *handle, float *samples, int frames)
{
    const int got = (int)sf_readf_float(handle, samples, frames);
    return sf_error(handle) == SF_ERR_NO_ERROR ? got : -1;
}

bool sndfile_decoder_loop(SNDFILE *handle, int64_t *start_frame, int64_t *end_frame)
{
    SF_INSTRUMENT instrument;
    if (!sf_command(handle, SFC_GET_INSTRUMENT, &instrument, sizeof instrument) ||
        instrument.loop_count < 1 || instrument.loops[0].mode == SF_LOOP_NONE)
        return false;
    *start_frame = instrument.loops[0].start;
    *end_frame = instrument.loops[0].end;
    return *end_frame > *start_frame;
}
