#include "files/sound_writer.h"

#include <sndfile.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"

enum { BUFFER_SAMPLES = 1 << 15, SPEAKERS_MAX = 12 };

/* Plain WAV ends at 4 GB. */
#define WAV_BYTES_MAX 4e9

struct sound_writer {
    SNDFILE *file;
    const char *path;
    int channels, held_frames;
    float buffer[BUFFER_SAMPLES];
};

static const struct {
    const char *extension;
    int format;
} formats[] = {
    {".wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT},    {".w64", SF_FORMAT_W64 | SF_FORMAT_FLOAT},
    {".caf", SF_FORMAT_CAF | SF_FORMAT_FLOAT},    {".flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24},
    {".aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_24}, {".aif", SF_FORMAT_AIFF | SF_FORMAT_PCM_24},
    {".ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS},   {".opus", SF_FORMAT_OGG | SF_FORMAT_OPUS},
};

#define FRONT SF_CHANNEL_MAP_LEFT, SF_CHANNEL_MAP_RIGHT
#define MIDDLE SF_CHANNEL_MAP_CENTER, SF_CHANNEL_MAP_LFE
#define REAR SF_CHANNEL_MAP_REAR_LEFT, SF_CHANNEL_MAP_REAR_RIGHT
#define SIDE SF_CHANNEL_MAP_SIDE_LEFT, SF_CHANNEL_MAP_SIDE_RIGHT
#define TOP                                                                                      \
    SF_CHANNEL_MAP_TOP_FRONT_LEFT, SF_CHANNEL_MAP_TOP_FRONT_RIGHT, SF_CHANNEL_MAP_TOP_REAR_LEFT, \
        SF_CHANNEL_MAP_TOP_REAR_RIGHT

/* The layouts for which WAV has a mask, by which a player knows each channel's speaker. */
static const struct speaker_map {
    const char *layout;
    int speakers[SPEAKERS_MAX];
} speaker_maps[] = {
    {"quad", {FRONT, REAR}},
    {"5.1", {FRONT, MIDDLE, REAR}},
    {"7.1", {FRONT, MIDDLE, REAR, SIDE}},
    {"7.1.4", {FRONT, MIDDLE, REAR, SIDE, TOP}},
};

static const struct speaker_map *speaker_map_of(const struct settings *settings)
{
    char layout[NAME_SIZE];
    parameter_choice_name(parameter_of_slot(PARAM_MIX_LAYOUT),
                          settings_integer(settings, PARAM_MIX_LAYOUT), layout);
    for (int i = 0; i < COUNT_OF(speaker_maps); i++)
        if (strcmp(speaker_maps[i].layout, layout) == 0)
            return &speaker_maps[i];
    return NULL;
}

static int format_of(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (int i = 0; extension && i < COUNT_OF(formats); i++)
        if (strcasecmp(extension, formats[i].extension) == 0)
            return formats[i].format;
    return 0;
}

/* libsndfile learns that Opus cannot have a rate only after it has emptied the file. */
static bool is_possible(const SF_INFO *info)
{
    const int rate_hz = info->samplerate;
    const bool suits_opus = rate_hz == 8000 || rate_hz == 12000 || rate_hz == 16000 ||
                            rate_hz == 24000 || rate_hz == 48000;
    return sf_format_check(info) &&
           (suits_opus || (info->format & SF_FORMAT_SUBMASK) != SF_FORMAT_OPUS);
}

static SNDFILE *open_file(const char *path, const struct settings *settings, SF_INFO info,
                          double seconds, struct error *error)
{
    const struct speaker_map *map = NULL;
    if (!info.format) {
        error_set(
            error,
            "%s: the extension names no format; use .wav, .w64, .caf, .flac, .aiff, .ogg or .opus",
            path);
        return NULL;
    }
    if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_WAV) {
        map = speaker_map_of(settings);
        if (seconds == 0 ||
            seconds * info.samplerate * info.channels * sizeof(float) > WAV_BYTES_MAX)
            info.format = SF_FORMAT_RF64 | SF_FORMAT_FLOAT;
        else if (map)
            info.format = SF_FORMAT_WAVEX | SF_FORMAT_FLOAT;
    }
    const bool possible = is_possible(&info);
    SNDFILE *file = possible ? sf_open(path, SFM_WRITE, &info) : NULL;
    if (!file) {
        if (possible)
            error_set(error, "%s: cannot be written: %s", path, sf_strerror(NULL));
        else
            error_set(error, "%s: this format cannot hold %d channels at %d Hz; use .wav", path,
                      info.channels, info.samplerate);
        return NULL;
    }
    /* A peak chunk holds the time of day, and would make two equal renders differ. */
    if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_RF64)
        sf_command(file, SFC_RF64_AUTO_DOWNGRADE, NULL, SF_TRUE);
    else
        sf_command(file, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
    sf_command(file, SFC_SET_CLIPPING, NULL, SF_TRUE);
    if (map)
        sf_command(file, SFC_SET_CHANNEL_MAP_INFO, (void *)map->speakers,
                   info.channels * (int)sizeof(int));
    return file;
}

struct sound_writer *sound_writer_open(const char *path, const struct settings *settings,
                                       int channels, int rate_hz, double seconds,
                                       struct error *error)
{
    struct sound_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        error_set(error, "out of memory");
        return NULL;
    }
    const SF_INFO info = {.samplerate = rate_hz, .channels = channels, .format = format_of(path)};
    writer->path = path;
    writer->channels = channels;
    writer->file = open_file(path, settings, info, seconds, error);
    if (writer->file)
        return writer;
    free(writer);
    return NULL;
}

static bool flush(struct sound_writer *writer, struct error *error)
{
    const int frames = writer->held_frames;
    writer->held_frames = 0;
    return sf_writef_float(writer->file, writer->buffer, frames) == frames ||
           error_set(error, "%s: cannot be written: %s", writer->path, sf_strerror(writer->file));
}

bool sound_writer_write(struct sound_writer *writer, float *const *channels, int frames,
                        struct error *error)
{
    const int width = writer->channels, room = BUFFER_SAMPLES / width;
    for (int done = 0; done < frames;) {
        const int count = MIN(frames - done, room - writer->held_frames);
        float *out = writer->buffer + writer->held_frames * width;
        for (int channel = 0; channel < width; channel++)
            for (int i = 0; i < count; i++)
                out[i * width + channel] = channels[channel][done + i];
        writer->held_frames += count;
        done += count;
        if (writer->held_frames == room && !flush(writer, error))
            return false;
    }
    return true;
}

bool sound_writer_close(struct sound_writer *writer, struct error *error)
{
    if (!writer)
        return true;
    bool good = flush(writer, error);
    const int error_code = sf_close(writer->file);
    if (good && error_code)
        good = error_set(error, "%s: cannot be finished: %s", writer->path,
                         sf_error_number(error_code));
    free(writer);
    return good;
}
