#include "files/sound_reader.h"

#include <assert.h>
#include <soxr.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/polarity.h"
#include "base/sample.h"
#include "files/downmix.h"
#include "files/kept_channels.h"
#include "files/sound_file.h"

enum { BLOCK_SAMPLES = 16384 };
_Static_assert((int)BLOCK_SAMPLES >= FILE_CHANNELS_MAX, "a block holds at least one frame");

#define BELIEVABLE_MAX_S 1e6

struct sound_reader {
    struct sound_file file;
    int rate_hz;
    int source_rate_hz; /* what the resampler takes */
    soxr_t resampler;   /* NULL when that is the rate asked for */
    bool file_ended;
    int block_frames, used_frames;
    struct kept_channels kept;       /* none, for mono or stereo */
    float *block[CLIP_CHANNELS_MAX]; /* each a share of `samples` */
    float samples[2 * BLOCK_SAMPLES];
    float interleaved[BLOCK_SAMPLES];
    float gains[FILE_CHANNELS_MAX][2];
    float addend[BLOCK_SAMPLES];
    struct polarity polarities[FILE_CHANNELS_MAX][2], mono_polarity;
};

int sound_reader_channels(const struct sound_reader *reader)
{
    if (reader->kept.count)
        return reader->kept.count;
    return reader->file.mono ? 1 : 2;
}

/* Sets the resampler up for the rate that the file has from here on. */
static bool match_rate(struct sound_reader *reader, struct error *error)
{
    if (reader->resampler)
        soxr_delete(reader->resampler);
    reader->resampler = NULL;
    reader->source_rate_hz = reader->file.format.rate_hz;
    if (reader->source_rate_hz == reader->rate_hz)
        return true;
    const soxr_io_spec_t split = soxr_io_spec(SOXR_FLOAT32_S, SOXR_FLOAT32_S);
    soxr_error_t cause = NULL;
    reader->resampler = soxr_create(reader->source_rate_hz, reader->rate_hz,
                                    sound_reader_channels(reader), &cause, &split, NULL, NULL);
    if (cause)
        return error_set(error, "it cannot be resampled (%s); export it at %d Hz", cause,
                         reader->rate_hz);
    return true;
}

static void find_loop(const struct sound_reader *reader, struct clip *clip)
{
    int64_t start, end;
    if (!reader->file.sndfile || !sndfile_decoder_loop(reader->file.sndfile, &start, &end))
        return;
    const double ratio = (double)clip->rate_hz / reader->file.format.rate_hz;
    clip->loop_start_frame = llround((double)start * ratio);
    clip->loop_end_frame = clip->loop_start_frame + llround((double)(end - start) * ratio);
}

struct sound_reader *sound_reader_open_clip(const char *path, enum POOL_CHANNELS wanted,
                                            struct clip *clip, struct error *error)
{
    struct sound_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        error_set(error, "out of memory");
        return NULL;
    }
    reader->rate_hz = clip->rate_hz;
    if (!sound_file_open(&reader->file, path, error) ||
        !kept_channels_choose(&reader->kept, &reader->file.format, wanted, clip, error) ||
        !match_rate(reader, error)) {
        sound_reader_close(reader);
        return NULL;
    }
    const int shares = MAX(reader->kept.count, 2);
    for (int channel = 0; channel < shares; channel++)
        reader->block[channel] = reader->samples + channel * (COUNT_OF(reader->samples) / shares);
    find_loop(reader, clip);
    return reader;
}

struct sound_reader *sound_reader_open(const char *path, int rate_hz, struct error *error)
{
    return sound_reader_open_clip(path, POOL_CHANNELS_AUTO, &(struct clip){.rate_hz = rate_hz},
                                  error);
}

void sound_reader_close(struct sound_reader *reader)
{
    if (!reader)
        return;
    if (reader->resampler)
        soxr_delete(reader->resampler);
    sound_file_close(&reader->file);
    free(reader);
}

static void sanitise(float *samples, int count)
{
    for (int i = 0; i < count; i++)
        samples[i] = sample_or_silence(samples[i]);
}

static void add_channel(struct sound_reader *reader, int channel, int side)
{
    const struct sound_format *format = &reader->file.format;
    const int frames = reader->block_frames;
    float *sum = reader->block[side], *addend = reader->addend;
    for (int i = 0; i < frames; i++)
        addend[i] =
            reader->gains[channel][side] * reader->interleaved[i * format->channels + channel];
    /* B-format's channels cancel on purpose: that is how it tells left from right. */
    if (format->order != ORDER_AMBISONIC)
        polarity_correct(&reader->polarities[channel][side], sum, addend, frames, format->rate_hz);
    for (int i = 0; i < frames; i++)
        sum[i] += addend[i];
}

static void downmix_block(struct sound_reader *reader)
{
    downmix_gains(&reader->file.format, reader->gains);
    for (int side = 0; side < 2; side++) {
        memset(reader->block[side], 0, reader->block_frames * sizeof(float));
        for (int channel = 0; channel < reader->file.format.channels; channel++)
            if (reader->gains[channel][side] != 0)
                add_channel(reader, channel, side);
    }
}

static void fold_block(struct sound_reader *reader)
{
    const int channels = reader->file.format.channels, frames = reader->block_frames;
    if (channels == 1) {
        for (int side = 0; side < sound_reader_channels(reader); side++)
            memcpy(reader->block[side], reader->interleaved, frames * sizeof(float));
        return;
    }
    if (channels == 2) {
        for (int i = 0; i < frames; i++) {
            reader->block[0][i] = reader->interleaved[2 * i];
            reader->block[1][i] = reader->interleaved[2 * i + 1];
        }
    } else {
        downmix_block(reader);
    }
    /* MP3 files that were joined can begin in mono and go on in stereo. */
    if (!reader->file.mono)
        return;
    polarity_correct(&reader->mono_polarity, reader->block[0], reader->block[1], frames,
                     reader->file.format.rate_hz);
    for (int i = 0; i < frames; i++)
        reader->block[0][i] = (reader->block[0][i] + reader->block[1][i]) / 2;
}

static void keep_block(struct sound_reader *reader)
{
    const struct kept_channels *kept = &reader->kept;
    for (int channel = 0; channel < kept->count; channel++)
        for (int i = 0; i < reader->block_frames; i++)
            reader->block[channel][i] =
                kept->gains[channel] *
                reader->interleaved[i * kept->in_file + kept->sources[channel]];
}

static bool decode_block(struct sound_reader *reader, struct error *error)
{
    const int frames = sound_file_read(&reader->file, reader->interleaved, BLOCK_SAMPLES, error);
    if (frames < 0)
        return false;
    reader->block_frames = frames;
    reader->used_frames = 0;
    reader->file_ended = frames == 0;
    if (frames == 0)
        return true;
    if (reader->kept.count && reader->file.format.channels != reader->kept.in_file)
        return error_set(error, "its number of channels changes after %.1f s; export it again",
                         reader->file.read_s);
    sanitise(reader->interleaved, frames * reader->file.format.channels);
    if (reader->kept.count)
        keep_block(reader);
    else
        fold_block(reader);
    return true;
}

/* Moves frames from the block to the output. */
static int convert(struct sound_reader *reader, float **output, int room_frames)
{
    const float *input[CLIP_CHANNELS_MAX];
    const int channels = sound_reader_channels(reader);
    for (int channel = 0; channel < channels; channel++) {
        assert(output[channel]);
        input[channel] = reader->block[channel] + reader->used_frames;
    }
    const size_t waiting = reader->block_frames - reader->used_frames;
    size_t taken = MIN(waiting, (size_t)room_frames), given = taken;
    if (reader->resampler)
        soxr_process(reader->resampler, (const void *)input, waiting, &taken, (void *)output,
                     room_frames, &given);
    else
        for (int channel = 0; channel < channels; channel++)
            memcpy(output[channel], input[channel], given * sizeof(float));
    reader->used_frames += (int)taken;
    return (int)given;
}

/* Moves what the resampler still holds to the output. */
static int drain(struct sound_reader *reader, float **output, int room_frames)
{
    size_t given = 0;
    if (reader->resampler)
        soxr_process(reader->resampler, NULL, 0, NULL, (void *)output, room_frames, &given);
    return (int)given;
}

int sound_reader_read_channels(struct sound_reader *reader, float *const *channels, int frames,
                               struct error *error)
{
    int done = 0;
    while (done < frames) {
        if (reader->used_frames == reader->block_frames && !reader->file_ended &&
            !decode_block(reader, error))
            return -1;
        float *output[CLIP_CHANNELS_MAX];
        for (int channel = 0; channel < sound_reader_channels(reader); channel++)
            output[channel] = channels[channel] + done;
        if (!reader->file_ended && reader->file.format.rate_hz == reader->source_rate_hz) {
            done += convert(reader, output, frames - done);
            continue;
        }
        const int given = drain(reader, output, frames - done);
        done += given;
        if (given > 0)
            continue;
        if (reader->file_ended)
            break;
        if (!match_rate(reader, error))
            return -1;
    }
    return done;
}

int sound_reader_read(struct sound_reader *reader, float *left, float *right, int frames,
                      struct error *error)
{
    assert(!reader->kept.count);
    float *const channels[CLIP_CHANNELS_MAX] = {left, right};
    const int done = sound_reader_read_channels(reader, channels, frames, error);
    if (reader->file.mono && done > 0)
        memcpy(right, left, done * sizeof(float));
    return done;
}

double sound_reader_claimed_seconds(const struct sound_reader *reader)
{
    const double seconds = reader->file.claimed_s;
    return seconds > 0 && seconds < BELIEVABLE_MAX_S ? seconds : 0;
}
