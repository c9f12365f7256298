#include "files/ffmpeg_decoder.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/channel_layout.h>

#include "base/numbers.h"
#include "files/ffmpeg_input.h"

#define LEFT_SPEAKERS (AV_CH_FRONT_LEFT | AV_CH_FRONT_LEFT_OF_CENTER)
#define RIGHT_SPEAKERS (AV_CH_FRONT_RIGHT | AV_CH_FRONT_RIGHT_OF_CENTER)
#define LEFT_SURROUNDS \
    (AV_CH_BACK_LEFT | AV_CH_SIDE_LEFT | AV_CH_TOP_FRONT_LEFT | AV_CH_TOP_BACK_LEFT)
#define RIGHT_SURROUNDS \
    (AV_CH_BACK_RIGHT | AV_CH_SIDE_RIGHT | AV_CH_TOP_FRONT_RIGHT | AV_CH_TOP_BACK_RIGHT)

struct ffmpeg_decoder {
    AVFormatContext *input;
    const AVStream *stream;
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *block; /* what FFmpeg calls a frame */
    int block_frames, used_frames;
    int64_t given_frames;
    int64_t stated_frames; /* where the last block runs past the end of the sound; else 0 */
    int64_t first_time;    /* of the first packet; below 0 by the encoder's delay */
};

/* FFmpeg 5.1 changed how channels are described. A mask has a bit for each speaker, or none. */
#if LIBAVUTIL_VERSION_INT < AV_VERSION_INT(57, 28, 100)
static int channel_count(const AVFrame *block)
{
    return block->channels;
}

static uint64_t speaker_mask(const AVFrame *block)
{
    return block->channel_layout;
}
#else
static int channel_count(const AVFrame *block)
{
    return block->ch_layout.nb_channels;
}

static uint64_t speaker_mask(const AVFrame *block)
{
    return block->ch_layout.order == AV_CHANNEL_ORDER_NATIVE ? block->ch_layout.u.mask : 0;
}
#endif

static char role_of_speaker(uint64_t speaker)
{
    if (speaker & LEFT_SPEAKERS)
        return 'L';
    if (speaker & RIGHT_SPEAKERS)
        return 'R';
    if (speaker & LEFT_SURROUNDS)
        return 'l';
    if (speaker & RIGHT_SURROUNDS)
        return 'r';
    return speaker == AV_CH_LOW_FREQUENCY ? 'e' : 'C';
}

static struct sound_format format_of(const AVFrame *block)
{
    struct sound_format format = {.rate_hz = block->sample_rate, .channels = channel_count(block)};
    const uint64_t mask = speaker_mask(block);
    if (format.channels > NAMED_CHANNELS_MAX || __builtin_popcountll(mask) != format.channels)
        return format;
    format.order = ORDER_NAMED;
    int channel = 0;
    for (uint64_t speaker = 1; channel < format.channels; speaker <<= 1)
        if (mask & speaker)
            format.roles[channel++] = role_of_speaker(speaker);
    return format;
}

/* Gives the codec the track's next packet, or tells it that there are no more. */
static int feed_codec(struct ffmpeg_decoder *decoder)
{
    const int code = av_read_frame(decoder->input, decoder->packet);
    if (code == AVERROR_EOF)
        return avcodec_send_packet(decoder->codec, NULL);
    if (code < 0)
        return code;
    if (decoder->packet->stream_index == decoder->stream->index && decoder->packet->size > 0) {
        if (decoder->first_time == AV_NOPTS_VALUE)
            decoder->first_time = decoder->packet->pts;
        avcodec_send_packet(decoder->codec, decoder->packet);
    }
    av_packet_unref(decoder->packet);
    return 0;
}

static bool is_aac_in_mp4(const struct ffmpeg_decoder *decoder)
{
    return decoder->codec->codec_id == AV_CODEC_ID_AAC &&
           av_match_name("mp4", decoder->input->iformat->name);
}

/* The length of a track with the encoder's delay, in the track's own unit; 0 if unknown. */
static int64_t unedited_duration(struct file_range range, int track)
{
    AVDictionary *options = NULL;
    av_dict_set(&options, "ignore_editlist", "1", 0);
    AVFormatContext *input;
    int64_t duration = 0;
    if (ffmpeg_input_open(&input, &range, &options) == 0 && track < (int)input->nb_streams)
        duration = MAX(input->streams[track]->duration, 0);
    ffmpeg_input_close(input);
    av_dict_free(&options);
    return duration;
}

/* An MP4 file's edit list often gives the length in whole milliseconds. Where the track's own
 * length agrees with that, it is the exact one. */
static int64_t stated_frames(const struct ffmpeg_decoder *decoder, struct file_range range)
{
    const AVStream *stream = decoder->stream;
    const double unit_s = av_q2d(stream->time_base);
    const double edited_s = (double)stream->duration * unit_s;
    const double own_s =
        ((double)unedited_duration(range, stream->index) + (double)decoder->first_time) * unit_s;
    const double length_s = fabs(own_s - edited_s) <= 0.001 ? own_s : edited_s;
    return llround(CLAMP(length_s * decoder->block->sample_rate, 0, 0x1p62));
}

/* FFmpeg leaves in the silence with which AAC fills its last block. Only a block that straddles the
 * stated end is cut, so a wrong length loses no more than that. */
static void trim_padding(struct ffmpeg_decoder *decoder)
{
    const int64_t frames_left = decoder->stated_frames - decoder->given_frames;
    if (frames_left > 0 && frames_left < decoder->block_frames - decoder->used_frames)
        decoder->block_frames = decoder->used_frames + (int)frames_left;
}

/* Returns 0, AVERROR_EOF, or why the file cannot be read further. */
static int decode_block(struct ffmpeg_decoder *decoder)
{
    decoder->block_frames = 0;
    decoder->used_frames = 0;
    for (;;) {
        int code = avcodec_receive_frame(decoder->codec, decoder->block);
        if (code == 0 && decoder->block->nb_samples > 0)
            break;
        if (code == AVERROR_EOF || code == AVERROR(ENOMEM))
            return code;
        if (code == AVERROR(EAGAIN)) {
            code = feed_codec(decoder);
            if (code < 0)
                return code;
        }
    }
    decoder->block_frames = decoder->block->nb_samples;
    return 0;
}

static int open_codec(struct ffmpeg_decoder *decoder)
{
    for (unsigned i = 0; i < decoder->input->nb_streams; i++) {
        AVStream *stream = decoder->input->streams[i];
        if (!decoder->stream && stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO)
            decoder->stream = stream;
        else
            stream->discard = AVDISCARD_ALL;
    }
    if (!decoder->stream)
        return AVERROR_STREAM_NOT_FOUND;
    const AVCodec *codec = avcodec_find_decoder(decoder->stream->codecpar->codec_id);
    if (!codec)
        return AVERROR_DECODER_NOT_FOUND;
    decoder->codec = avcodec_alloc_context3(codec);
    decoder->packet = av_packet_alloc();
    decoder->block = av_frame_alloc();
    if (!decoder->codec || !decoder->packet || !decoder->block)
        return AVERROR(ENOMEM);
    const int code = avcodec_parameters_to_context(decoder->codec, decoder->stream->codecpar);
    if (code < 0)
        return code;
    decoder->codec->pkt_timebase = decoder->stream->time_base;
    return avcodec_open2(decoder->codec, codec, NULL);
}

static void explain(int code, struct error *error)
{
    if (code == AVERROR_STREAM_NOT_FOUND)
        error_set(error, "it has no sound track; export it again with one");
    else if (code == AVERROR_DECODER_NOT_FOUND)
        error_set(error, "its encoding cannot be read; export it as WAV or FLAC");
    else
        error_set(error,
                  "it is damaged or not in a known sound format (%s); copy or export it again",
                  av_err2str(code));
}

struct ffmpeg_decoder *ffmpeg_decoder_open(struct file_range *range, struct sound_format *format,
                                           double *seconds, struct error *error)
{
    struct ffmpeg_decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder) {
        error_set(error, "out of memory");
        return NULL;
    }
    decoder->first_time = AV_NOPTS_VALUE;
    int code = ffmpeg_input_open(&decoder->input, range, NULL);
    if (code >= 0)
        code = open_codec(decoder);
    /* Only a decoded block tells the rate and the channels for certain. */
    if (code >= 0)
        code = decode_block(decoder);
    if (code < 0) {
        explain(code, error);
        ffmpeg_decoder_close(decoder);
        return NULL;
    }
    if (is_aac_in_mp4(decoder))
        decoder->stated_frames = stated_frames(decoder, *range);
    *format = format_of(decoder->block);
    *seconds = (double)MAX(decoder->stream->duration, 0) * av_q2d(decoder->stream->time_base);
    return decoder;
}

void ffmpeg_decoder_close(struct ffmpeg_decoder *decoder)
{
    if (!decoder)
        return;
    av_frame_free(&decoder->block);
    av_packet_free(&decoder->packet);
    avcodec_free_context(&decoder->codec);
    ffmpeg_input_close(decoder->input);
    free(decoder);
}

static float sample_at(const void *plane, enum AVSampleFormat type, int index)
{
    switch (type) {
    case AV_SAMPLE_FMT_FLT:
        return ((const float *)plane)[index];
    case AV_SAMPLE_FMT_DBL:
        return (float)((const double *)plane)[index];
    case AV_SAMPLE_FMT_U8:
        return (float)(((const uint8_t *)plane)[index] - 128) * 0x1p-7f;
    case AV_SAMPLE_FMT_S16:
        return (float)((const int16_t *)plane)[index] * 0x1p-15f;
    case AV_SAMPLE_FMT_S32:
        return (float)((const int32_t *)plane)[index] * 0x1p-31f;
    default:
        return (float)((const int64_t *)plane)[index] * 0x1p-63f;
    }
}

static void interleave(const AVFrame *block, int first, int frames, float *samples)
{
    const int channels = channel_count(block);
    const enum AVSampleFormat type = av_get_packed_sample_fmt(block->format);
    if (!av_sample_fmt_is_planar(block->format)) {
        for (int i = 0; i < frames * channels; i++)
            samples[i] = sample_at(block->extended_data[0], type, first * channels + i);
        return;
    }
    for (int channel = 0; channel < channels; channel++)
        for (int i = 0; i < frames; i++)
            samples[i * channels + channel] =
                sample_at(block->extended_data[channel], type, first + i);
}

int ffmpeg_decoder_read(struct ffmpeg_decoder *decoder, float *samples, int room_samples,
                        struct sound_format *format)
{
    if (decoder->used_frames == decoder->block_frames) {
        const int code = decode_block(decoder);
        if (code < 0)
            return code == AVERROR_EOF ? 0 : -1;
    }
    *format = format_of(decoder->block);
    if (format->channels < 1 || format->channels > room_samples)
        return -1;
    trim_padding(decoder);
    const int frames =
        MIN(decoder->block_frames - decoder->used_frames, room_samples / format->channels);
    interleave(decoder->block, decoder->used_frames, frames, samples);
    decoder->used_frames += frames;
    decoder->given_frames += frames;
    return frames;
}
