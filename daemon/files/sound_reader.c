#include "files/sound_reader.h"

#include <soxr.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "files/downmix.h"

enum { BLOCK_SAMPLES = 16384, FILE_CHANNELS_MAX = 1024 };

/* Floating-point recorders go far past full scale; what lies beyond +36 dB is damage. */
#define SAMPLE_MAX 64.0f
#define BELIEVABLE_MAX_S 1e6

struct sound_reader {
    struct sound_file file;
    soxr_t resampler; /* NULL when the file has the rate asked for */
    bool mono, file_ended;
    int64_t decoded_frames;
    int block_frames, used_frames;
    float block[2][BLOCK_SAMPLES];
    float interleaved[BLOCK_SAMPLES];
    float gains[FILE_CHANNELS_MAX][2];
};

static bool prepare(struct sound_reader *reader, int rate_hz, struct error *error)
{
    const SF_INFO *info = &reader->file.info;
    if (info->channels < 1 || info->channels > FILE_CHANNELS_MAX)
        return error_set(error, "it has %d channels; export it with 1 to %d", info->channels,
                         FILE_CHANNELS_MAX);
    reader->mono = info->channels == 1;
    if (info->channels > 2)
        downmix_gains(&reader->file, reader->gains);
    if (info->samplerate == rate_hz)
        return true;
    const soxr_io_spec_t split = soxr_io_spec(SOXR_FLOAT32_S, SOXR_FLOAT32_S);
    soxr_error_t error_code = NULL;
    reader->resampler = soxr_create(info->samplerate, rate_hz, reader->mono ? 1 : 2, &error_code,
                                    &split, NULL, NULL);
    return !error_code ||
           error_set(error, "it cannot be resampled (%s); export it at %d Hz", error_code, rate_hz);
}

struct sound_reader *sound_reader_open(const char *path, int rate_hz, struct error *error)
{
    struct sound_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        error_set(error, "out of memory");
        return NULL;
    }
    if (sound_file_open(&reader->file, path, error) && prepare(reader, rate_hz, error))
        return reader;
    sound_reader_close(reader);
    return NULL;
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
        samples[i] = isfinite(samples[i]) ? CLAMP(samples[i], -SAMPLE_MAX, SAMPLE_MAX) : 0;
}

static void fold_block(struct sound_reader *reader)
{
    const int channels = reader->file.info.channels, frames = reader->block_frames;
    if (channels == 1) {
        memcpy(reader->block[0], reader->interleaved, frames * sizeof(float));
    } else if (channels == 2) {
        for (int i = 0; i < frames; i++) {
            reader->block[0][i] = reader->interleaved[2 * i];
            reader->block[1][i] = reader->interleaved[2 * i + 1];
        }
    } else {
        for (int i = 0; i < frames; i++)
            for (int side = 0; side < 2; side++) {
                float sum = 0;
                for (int channel = 0; channel < channels; channel++)
                    sum +=
                        reader->gains[channel][side] * reader->interleaved[i * channels + channel];
                reader->block[side][i] = sum;
            }
    }
}

static bool decode_block(struct sound_reader *reader, struct error *error)
{
    const struct sound_file *file = &reader->file;
    const int channels = file->info.channels;
    const int frames =
        (int)sf_readf_float(file->handle, reader->interleaved, BLOCK_SAMPLES / channels);
    reader->decoded_frames += frames;
    if (sf_error(file->handle) != SF_ERR_NO_ERROR)
        return error_set(error, "it is damaged or cut short after %.1f s; copy or export it again",
                         (double)reader->decoded_frames / file->info.samplerate);
    reader->block_frames = frames;
    reader->used_frames = 0;
    reader->file_ended = frames == 0;
    sanitise(reader->interleaved, frames * channels);
    fold_block(reader);
    return true;
}

/* Moves frames from the block to the output. Once the file has ended, it drains the resampler. */
static int convert(struct sound_reader *reader, float *output[2], int room_frames)
{
    const float *input[2] = {reader->block[0] + reader->used_frames,
                             reader->block[1] + reader->used_frames};
    const size_t waiting = reader->block_frames - reader->used_frames;
    size_t taken = MIN(waiting, (size_t)room_frames), given = taken;
    if (reader->resampler)
        soxr_process(reader->resampler, reader->file_ended ? NULL : (const void *)input, waiting,
                     &taken, (void *)output, room_frames, &given);
    else
        for (int side = 0; side < (reader->mono ? 1 : 2); side++)
            memcpy(output[side], input[side], given * sizeof(float));
    reader->used_frames += (int)taken;
    return (int)given;
}

int sound_reader_read(struct sound_reader *reader, float *left, float *right, int frames,
                      struct error *error)
{
    int done = 0;
    while (done < frames) {
        if (reader->used_frames == reader->block_frames && !reader->file_ended &&
            !decode_block(reader, error))
            return -1;
        const int given = convert(reader, (float *[2]){left + done, right + done}, frames - done);
        if (given == 0 && reader->file_ended)
            break;
        done += given;
    }
    if (reader->mono)
        memcpy(right, left, done * sizeof(float));
    return done;
}

bool sound_reader_is_mono(const struct sound_reader *reader)
{
    return reader->mono;
}

double sound_reader_claimed_seconds(const struct sound_reader *reader)
{
    const double seconds = (double)reader->file.info.frames / reader->file.info.samplerate;
    return seconds > 0 && seconds < BELIEVABLE_MAX_S ? seconds : 0;
}
