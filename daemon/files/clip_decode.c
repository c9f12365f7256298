#include "files/clip_decode.h"

#include <stdlib.h>
#include <string.h>

#include "base/libebur128.h"
#include "base/numbers.h"
#include "base/polarity.h"
#include "files/sound_reader.h"

enum { PIECE_FRAMES = 4096, GUARDS_FRAMES = 2 * CLIP_GUARD_FRAMES };

/* A little more than the one block of 400 ms that a measurement of loudness needs. */
#define MEASURED_MIN_S 0.5
/* Clips are measured at this peak, so that the standard's gate at -70 LUFS spares quiet ones. */
#define MEASURED_PEAK 0.5f
/* Below this a clip holds nothing but dither. */
#define AUDIBLE_PEAK_MIN 1e-4f
/* An end of a clip is silent if it stays 60 dB under the peak for so long. A clip that would be
 * left with less sound than that has no silent ends. */
#define SILENT_SHARE 1e-3f
#define SILENT_MIN_S 0.02

struct decoding {
    struct decoded_clip *decoded;
    int channels;
    int64_t capacity_frames;
    size_t room_bytes;
    const atomic_bool *abandoned;
    struct error *error;
};

static size_t channel_bytes(int64_t frames)
{
    return (size_t)(frames + GUARDS_FRAMES) * sizeof(float);
}

static enum clip_decode_result fail(const struct decoding *decoding, const char *cause)
{
    error_set(decoding->error, "%s", cause);
    return CLIP_DECODE_FAILED;
}

/* A large block grows by being mapped anew, not copied, and pages count only once written. */
static bool resize(struct decoding *decoding, int64_t frames)
{
    for (int channel = 0; channel < decoding->channels; channel++) {
        float *samples = realloc(decoding->decoded->samples[channel], channel_bytes(frames));
        if (!samples)
            return false;
        decoding->decoded->samples[channel] = samples;
    }
    decoding->capacity_frames = frames;
    return true;
}

static enum clip_decode_result read_all(struct decoding *decoding, struct sound_reader *reader)
{
    struct clip *clip = &decoding->decoded->clip;
    float samples[CLIP_CHANNELS_MAX][PIECE_FRAMES], *piece[CLIP_CHANNELS_MAX];
    for (int channel = 0; channel < CLIP_CHANNELS_MAX; channel++)
        piece[channel] = samples[channel];
    for (int got = PIECE_FRAMES; got == PIECE_FRAMES; clip->frames += got) {
        if (*decoding->abandoned)
            return fail(decoding, "the load was abandoned");
        got = sound_reader_read_channels(reader, piece, PIECE_FRAMES, decoding->error);
        if (got < 0)
            return CLIP_DECODE_BAD;
        const int64_t frames = clip->frames + got;
        if (frames == 0) {
            error_set(decoding->error, "it holds no samples; copy or export it again");
            return CLIP_DECODE_BAD;
        }
        if (frames > INT32_MAX - GUARDS_FRAMES) {
            error_set(decoding->error, "it is longer than %d minutes; cut it into parts",
                      INT32_MAX / clip->rate_hz / 60);
            return CLIP_DECODE_BAD;
        }
        if (decoding->channels * channel_bytes(frames) > decoding->room_bytes)
            return CLIP_DECODE_NO_ROOM;
        if (frames > decoding->capacity_frames && !resize(decoding, frames + frames / 2))
            return fail(decoding, "the system is out of memory");
        for (int channel = 0; channel < decoding->channels; channel++)
            memcpy(decoding->decoded->samples[channel] + CLIP_GUARD_FRAMES + clip->frames,
                   piece[channel], got * sizeof(float));
    }
    return CLIP_DECODE_DONE;
}

/* Several maxima at once, so that each need not wait for the last. It reads into the guard. */
static float find_peak(const float *samples, int64_t frames)
{
    float peaks[CLIP_GUARD_FRAMES] = {0}, peak = 0;
    for (int64_t first = 0; first < frames; first += CLIP_GUARD_FRAMES)
        for (int i = 0; i < CLIP_GUARD_FRAMES; i++)
            peaks[i] = MAX(peaks[i], fabsf(samples[first + i]));
    for (int i = 0; i < CLIP_GUARD_FRAMES; i++)
        peak = MAX(peak, peaks[i]);
    return peak;
}

static bool is_silent(const struct clip *clip, int64_t frame)
{
    for (int channel = 0; channel < clip_channel_count(clip); channel++)
        if (fabsf(clip->channels[channel][frame]) >= SILENT_SHARE * clip->peak)
            return false;
    return true;
}

/* Each search stops at the peak, if not before. */
static void find_silent_ends(struct clip *clip)
{
    const int64_t least = (int64_t)(SILENT_MIN_S * clip->rate_hz);
    int64_t head = 0, tail = 0;
    while (is_silent(clip, head))
        head++;
    while (is_silent(clip, clip->frames - 1 - tail))
        tail++;
    if (clip->frames - head - tail < least)
        return;
    clip->silent_head_frames = head < least ? 0 : head;
    clip->silent_tail_frames = tail < least ? 0 : tail;
}

static void seal(struct decoding *decoding)
{
    struct decoded_clip *decoded = decoding->decoded;
    struct clip *clip = &decoded->clip;
    resize(decoding, clip->frames); /* if it cannot shrink, it is still whole */
    for (int channel = 0; channel < decoding->channels; channel++) {
        float *first = decoded->samples[channel] + CLIP_GUARD_FRAMES;
        memset(first - CLIP_GUARD_FRAMES, 0, CLIP_GUARD_FRAMES * sizeof(float));
        memset(first + clip->frames, 0, CLIP_GUARD_FRAMES * sizeof(float));
        clip->peak = fmaxf(clip->peak, find_peak(first, clip->frames));
        clip->channels[channel] = first;
    }
    /* Its channels meet in a speaker at every width but the widest. */
    if (decoding->channels == 2)
        polarity_correct_whole(clip->channels[0], decoded->samples[1] + CLIP_GUARD_FRAMES,
                               clip->frames);
    clip->loop_end_frame = MIN(clip->loop_end_frame, clip->frames);
    if (clip->loop_end_frame - clip->loop_start_frame < CLIP_GUARD_FRAMES)
        clip->loop_start_frame = clip->loop_end_frame = 0;
    decoded->bytes = decoding->channels * channel_bytes(clip->frames);
}

/* A clip that is too short for the standard is measured as if it were repeated. */
static void feed_meter(const struct decoding *decoding, ebur128_state *meter, float gain)
{
    const struct clip *clip = &decoding->decoded->clip;
    const int64_t total = MAX(clip->frames, (int64_t)(MEASURED_MIN_S * clip->rate_hz));
    const int channels = (int)meter->channels;
    float piece[CLIP_CHANNELS_MAX * PIECE_FRAMES];
    for (int64_t fed = 0, frames; fed < total && !*decoding->abandoned; fed += frames) {
        const int64_t first = fed % clip->frames;
        frames = MIN(clip->frames - first, PIECE_FRAMES);
        for (int channel = 0; channel < channels; channel++)
            for (int i = 0; i < frames; i++)
                piece[i * channels + channel] = gain * clip->channels[channel][first + i];
        ebur128_add_frames_float(meter, piece, frames);
    }
}

static enum clip_decode_result measure(const struct decoding *decoding)
{
    struct clip *clip = &decoding->decoded->clip;
    clip->loudness_lufs = CLIP_SILENT_LUFS;
    if (clip->peak < AUDIBLE_PEAK_MIN)
        return CLIP_DECODE_DONE;
    /* AmbiX has all of the sound in W. */
    const int channels = clip->form == CLIP_AMBIX ? 1 : decoding->channels;
    ebur128_state *meter = ebur128_init(channels, clip->rate_hz, EBUR128_MODE_I);
    if (!meter)
        return fail(decoding, "the system is out of memory");
    for (int channel = 0; channel < channels; channel++)
        ebur128_set_channel(meter, channel,
                            clip->azimuths_degrees[channel] == CLIP_LFE_DEGREES ? EBUR128_UNUSED
                                                                                : EBUR128_CENTER);
    const float gain = MEASURED_PEAK / clip->peak;
    feed_meter(decoding, meter, gain);
    double lufs;
    if (ebur128_loudness_global(meter, &lufs) == EBUR128_SUCCESS && isfinite(lufs))
        clip->loudness_lufs = (float)lufs - gain_to_db(gain);
    ebur128_destroy(&meter);
    return *decoding->abandoned ? fail(decoding, "the load was abandoned") : CLIP_DECODE_DONE;
}

enum clip_decode_result clip_decode(struct decoded_clip *decoded, const char *path, int rate_hz,
                                    enum POOL_CHANNELS wanted, size_t room_bytes,
                                    const atomic_bool *abandoned, struct error *error)
{
    decoded->clip.rate_hz = rate_hz;
    struct sound_reader *reader = sound_reader_open_clip(path, wanted, &decoded->clip, error);
    if (!reader)
        return CLIP_DECODE_BAD;
    struct decoding decoding = {decoded, sound_reader_channels(reader), .room_bytes = room_bytes,
                                .abandoned = abandoned, .error = error};
    const enum clip_decode_result result = read_all(&decoding, reader);
    sound_reader_close(reader);
    if (result != CLIP_DECODE_DONE)
        return result;
    seal(&decoding);
    find_silent_ends(&decoded->clip);
    return measure(&decoding);
}

void decoded_clip_clear(struct decoded_clip *decoded)
{
    for (int channel = 0; channel < CLIP_CHANNELS_MAX; channel++)
        free(decoded->samples[channel]);
    *decoded = (struct decoded_clip){0};
}
