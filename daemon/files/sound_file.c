#include "files/sound_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files/ogg_chain.h"
#include "files/sound_names.h"

enum { FILE_RATE_MIN_HZ = 1000, FILE_RATE_MAX_HZ = 768000 };

static void close_decoder(struct sound_file *file)
{
    if (file->sndfile)
        sf_close(file->sndfile);
    ffmpeg_decoder_close(file->ffmpeg);
    file->sndfile = NULL;
    file->ffmpeg = NULL;
}

static bool open_ffmpeg(struct sound_file *file, double *seconds, struct error *error)
{
    file->ffmpeg = ffmpeg_decoder_open(&file->range, &file->format, seconds, error);
    return file->ffmpeg != NULL;
}

/* Opens the first link at or after `offset` that can be read. A recorded stream often has a broken
 * one at either end. */
static bool open_link(struct sound_file *file, int64_t offset, double *seconds, struct error *error)
{
    close_decoder(file);
    error_set(error, "it is damaged or cut short; copy or export it again");
    for (;; offset = file->range.start + file->range.bytes) {
        file->range = ogg_chain_link(file->range.descriptor, offset);
        if (file->range.bytes == 0)
            return false;
        file->sndfile = sndfile_decoder_open_range(&file->range, &file->format, seconds);
        if (file->sndfile || open_ffmpeg(file, seconds, error))
            return true;
    }
}

static bool open_next_link(struct sound_file *file, double *seconds)
{
    struct error ignored;
    return open_link(file, file->range.start + file->range.bytes, seconds, &ignored);
}

/* Looks at every link, for the whole length and for any that is not mono, and opens the first. */
static bool open_chain(struct sound_file *file, struct error *error)
{
    const int64_t file_bytes = file->range.bytes;
    if (!open_link(file, 0, &file->claimed_s, error))
        return false;
    file->mono = file->format.channels == 1;
    if (file->range.start + file->range.bytes == file_bytes)
        return true;
    double seconds;
    while (open_next_link(file, &seconds)) {
        file->claimed_s += seconds;
        file->mono = file->mono && file->format.channels == 1;
    }
    return open_link(file, 0, &seconds, error);
}

static bool open_whole(struct sound_file *file, const char *path, struct error *error)
{
    if (file->container == CONTAINER_PLAIN ||
        (file->container == CONTAINER_UNKNOWN && sound_name_is_rare(path)))
        file->sndfile = sndfile_decoder_open(path, &file->format, &file->claimed_s);
    if (file->container == CONTAINER_UNKNOWN)
        return file->sndfile ||
               error_set(error, "it is not in a known sound format; if it is sound, copy it again "
                                "or export it as WAV or FLAC");
    if (!file->sndfile)
        return open_ffmpeg(file, &file->claimed_s, error);
    /* A recorder that loses power leaves a header that says "empty". FFmpeg reads on past it. */
    if (file->claimed_s == 0 && open_ffmpeg(file, &file->claimed_s, error)) {
        sf_close(file->sndfile);
        file->sndfile = NULL;
    }
    return true;
}

static bool check_format(const struct sound_format *format, struct error *error)
{
    if (format->rate_hz < FILE_RATE_MIN_HZ || format->rate_hz > FILE_RATE_MAX_HZ)
        return error_set(error, "its sample rate is %d Hz; export it at %d to %d Hz",
                         format->rate_hz, FILE_RATE_MIN_HZ, FILE_RATE_MAX_HZ);
    if (format->channels < 1 || format->channels > FILE_CHANNELS_MAX)
        return error_set(error, "it has %d channels; export it with 1 to %d", format->channels,
                         FILE_CHANNELS_MAX);
    return true;
}

bool sound_file_open(struct sound_file *file, const char *path, struct error *error)
{
    *file = (struct sound_file){.range.descriptor = -1};
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(error, "%s; check the path", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_set(error, "it is %s; give a sound file",
                         S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    if (status.st_size == 0)
        return error_set(error, "the file is empty; copy or export it again");
    file->range.bytes = status.st_size;
    file->range.descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file->range.descriptor < 0)
        return error_set(error, "%s; check who may read it", strerror(errno));

    /* FFmpeg would make a weak and wrong guess at a rare format. */
    const bool expected = sound_name_is_sound(path) && !sound_name_is_rare(path);
    file->container = ffmpeg_input_probe(&file->range, expected);
    if (file->container == CONTAINER_OGG)
        return open_chain(file, error) && check_format(&file->format, error);
    if (!open_whole(file, path, error))
        return false;
    file->mono = file->format.channels == 1;
    return check_format(&file->format, error);
}

void sound_file_close(struct sound_file *file)
{
    close_decoder(file);
    if (file->range.descriptor >= 0)
        close(file->range.descriptor);
}

static int read_decoder(struct sound_file *file, float *samples, int room_samples)
{
    if (file->sndfile)
        return sndfile_decoder_read(file->sndfile, samples, room_samples / file->format.channels);
    if (file->ffmpeg)
        return ffmpeg_decoder_read(file->ffmpeg, samples, room_samples, &file->format);
    return 0;
}

int sound_file_read(struct sound_file *file, float *samples, int room_samples, struct error *error)
{
    int frames = read_decoder(file, samples, room_samples);
    double seconds;
    while (frames == 0 && file->container == CONTAINER_OGG && open_next_link(file, &seconds))
        frames = read_decoder(file, samples, room_samples);
    if (frames < 0) {
        error_set(error, "it is damaged or cut short after %.1f s; copy or export it again",
                  file->read_s);
        return -1;
    }
    if (frames == 0)
        return 0;
    if (!check_format(&file->format, error))
        return -1;
    file->read_s += (double)frames / file->format.rate_hz;
    return frames;
}
