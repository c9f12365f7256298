#include "files/ffmpeg_input.h"

#include <errno.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>

#include "base/numbers.h"

enum {
    BUFFER_BYTES = 4096,
    PROBE_BYTES = 1 << 20,
    GLANCE_BYTES = 1 << 14,
};

/* FFmpeg 5 made its formats constant. */
#if LIBAVFORMAT_VERSION_MAJOR < 59
typedef AVInputFormat demuxer;
#else
typedef const AVInputFormat demuxer;
#endif

/* The demuxers that may run, by FFmpeg's names. */
static const struct {
    enum container container;
    const char *names;
} allowed[] = {
    {CONTAINER_PLAIN, "wav,w64,aiff,caf,flac,au,voc,ircam,nistsphere"},
    {CONTAINER_OGG, "ogg"},
    {CONTAINER_OTHER, "mp3,mp4,aac,ac3,eac3,amr,asf,wv,ape,tta,matroska"},
};

static int range_read(void *range, uint8_t *buffer, int bytes)
{
    const int got = (int)file_range_read(range, buffer, bytes);
    if (got < 0)
        return AVERROR(errno);
    return got > 0 ? got : AVERROR_EOF;
}

static int64_t range_seek(void *range, int64_t offset, int whence)
{
    if (whence & AVSEEK_SIZE)
        return ((const struct file_range *)range)->bytes;
    return file_range_seek(range, offset, whence & ~AVSEEK_FORCE);
}

static AVIOContext *io_new(struct file_range *range)
{
    av_log_set_level(AV_LOG_QUIET);
    range->position = 0;
    uint8_t *buffer = av_malloc(BUFFER_BYTES);
    if (!buffer)
        return NULL;
    AVIOContext *io =
        avio_alloc_context(buffer, BUFFER_BYTES, 0, range, range_read, NULL, range_seek);
    if (!io)
        av_free(buffer);
    return io;
}

static void io_free(AVIOContext *io)
{
    if (io)
        av_free(io->buffer);
    avio_context_free(&io);
}

static enum container container_of(demuxer *format)
{
    for (int i = 0; i < COUNT_OF(allowed); i++)
        if (av_match_list(format->name, allowed[i].names, ',') > 0)
            return allowed[i].container;
    return CONTAINER_UNKNOWN;
}

static int refuse_to_open(AVFormatContext *input, AVIOContext **io, const char *url, int flags,
                          AVDictionary **options)
{
    (void)input, (void)io, (void)url, (void)flags, (void)options;
    return AVERROR(EPERM);
}

static int read_header(AVFormatContext **input, AVIOContext *io, demuxer *format,
                       AVDictionary **options)
{
    *input = avformat_alloc_context();
    if (!*input)
        return AVERROR(ENOMEM);
    (*input)->pb = io;
    (*input)->io_open = refuse_to_open;
    return avformat_open_input(input, "", format, options);
}

/* A WAV file can hold MP3, which is then FFmpeg's to decode. */
static bool holds_mp3(AVIOContext *io, demuxer *format)
{
    AVFormatContext *input;
    if (!av_match_name("wav", format->name) || read_header(&input, io, format, NULL) < 0)
        return false;
    const bool mp3 =
        input->nb_streams > 0 && input->streams[0]->codecpar->codec_id == AV_CODEC_ID_MP3;
    avformat_close_input(&input);
    return mp3;
}

enum container ffmpeg_input_probe(struct file_range *range, bool expected)
{
    AVIOContext *io = io_new(range);
    if (!io)
        return CONTAINER_UNKNOWN;
    demuxer *format = NULL;
    const int score =
        av_probe_input_buffer2(io, &format, "", NULL, 0, expected ? PROBE_BYTES : GLANCE_BYTES);
    enum container container = CONTAINER_UNKNOWN;
    if (score > (expected ? 0 : AVPROBE_SCORE_RETRY))
        container = holds_mp3(io, format) ? CONTAINER_OTHER : container_of(format);
    io_free(io);
    return container;
}

static int open_on(AVFormatContext **input, AVIOContext *io, AVDictionary **options)
{
    demuxer *format = NULL;
    const int score = av_probe_input_buffer2(io, &format, "", NULL, 0, PROBE_BYTES);
    if (score < 0)
        return score;
    if (container_of(format) == CONTAINER_UNKNOWN)
        return AVERROR_DEMUXER_NOT_FOUND;
    return read_header(input, io, format, options);
}

int ffmpeg_input_open(AVFormatContext **input, struct file_range *range, AVDictionary **options)
{
    *input = NULL;
    AVIOContext *io = io_new(range);
    if (!io)
        return AVERROR(ENOMEM);
    const int code = open_on(input, io, options);
    if (code < 0)
        io_free(io);
    return MIN(code, 0);
}

void ffmpeg_input_close(AVFormatContext *input)
{
    if (!input)
        return;
    AVIOContext *io = input->pb;
    avformat_close_input(&input);
    io_free(io);
}
