/* What a clip keeps of its file: surround and ambisonic channels, and the loop. */
#include "files/clip_decode.h"

#include <sndfile.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/unit.h"

enum { RATE_HZ = 48000, FILE_RATE_HZ = 24000, FRAMES = 12000, FILE_CHANNELS_MAX = 9 };

struct file {
    int channels;
    bool is_b_format;
    unsigned loop_start, loop_end;
};

/* Channel n holds the steady value (n + 1) / 16. */
static enum clip_decode_result decode(struct file file, enum POOL_CHANNELS wanted,
                                      struct decoded_clip *decoded, struct error *error)
{
    static float samples[FRAMES * FILE_CHANNELS_MAX];
    static const atomic_bool abandoned;
    char path[] = "/tmp/terrasong-clip-XXXXXX.wav";
    close(mkstemps(path, 4));
    const int container = file.is_b_format ? SF_FORMAT_WAVEX : SF_FORMAT_WAV;
    SF_INFO info = {.samplerate = FILE_RATE_HZ,
                    .channels = file.channels,
                    .format = container | SF_FORMAT_FLOAT};
    SNDFILE *handle = sf_open(path, SFM_WRITE, &info);
    if (file.is_b_format)
        sf_command(handle, SFC_WAVEX_SET_AMBISONIC, NULL, SF_AMBISONIC_B_FORMAT);
    SF_INSTRUMENT instrument = {
        .loop_count = 1,
        .loops[0] = {.mode = SF_LOOP_FORWARD, .start = file.loop_start, .end = file.loop_end}};
    if (file.loop_end)
        sf_command(handle, SFC_SET_INSTRUMENT, &instrument, sizeof instrument);
    for (int i = 0; i < FRAMES * file.channels; i++)
        samples[i] = (float)(i % file.channels + 1) / 16;
    sf_writef_float(handle, samples, FRAMES);
    sf_close(handle);
    *decoded = (struct decoded_clip){0};
    const enum clip_decode_result result =
        clip_decode(decoded, path, RATE_HZ, wanted, SIZE_MAX, &abandoned, error);
    unlink(path);
    return result;
}

static void assert_clip(struct file file, enum POOL_CHANNELS wanted, enum clip_form form, int count,
                        const float *sixteenths, const float *azimuths_degrees)
{
    struct decoded_clip decoded;
    struct error error;
    assert_int_equal(decode(file, wanted, &decoded, &error), CLIP_DECODE_DONE);
    assert_int_equal(decoded.clip.form, form);
    assert_int_equal(clip_channel_count(&decoded.clip), count);
    assert_int_equal(decoded.clip.frames, 2 * FRAMES);
    for (int channel = 0; channel < count; channel++) {
        if (sixteenths)
            assert_float_equal(16 * decoded.clip.channels[channel][FRAMES], sixteenths[channel],
                               0.01);
        if (azimuths_degrees)
            assert_float_equal(decoded.clip.azimuths_degrees[channel], azimuths_degrees[channel],
                               0);
    }
    decoded_clip_clear(&decoded);
}

static void speakers_keep_their_directions(void **state)
{
    static const float in_order[] = {1, 2, 3, 4, 5, 6, 7, 8};
    (void)state;
    assert_clip((struct file){4}, POOL_CHANNELS_AUTO, CLIP_PLAIN, 2, NULL, NULL);
    assert_clip((struct file){1}, POOL_CHANNELS_DIRECT, CLIP_PLAIN, 1, in_order, NULL);
    assert_clip((struct file){4}, POOL_CHANNELS_DIRECT, CLIP_SPEAKERS, 4, in_order,
                (float[]){-45, 45, -135, 135});
    assert_clip((struct file){6}, POOL_CHANNELS_DIRECT, CLIP_SPEAKERS, 6, in_order,
                (float[]){-30, 30, 0, CLIP_LFE_DEGREES, -110, 110});
    assert_clip((struct file){8}, POOL_CHANNELS_DIRECT, CLIP_SPEAKERS, 8, in_order,
                (float[]){-30, 30, 0, CLIP_LFE_DEGREES, -135, 135, -90, 90});
}

static void ambisonics_come_out_as_first_order_ambix(void **state)
{
    (void)state;
    assert_clip((struct file){9}, POOL_CHANNELS_AMBIX, CLIP_AMBIX, 4, (float[]){1, 2, 3, 4}, NULL);
    assert_clip((struct file){4, .is_b_format = true}, POOL_CHANNELS_AMBIX, CLIP_AMBIX, 4,
                (float[]){1.414f, 3, 4, 2}, NULL);
    assert_clip((struct file){3, .is_b_format = true}, POOL_CHANNELS_DIRECT, CLIP_AMBIX, 4,
                (float[]){1.414f, 3, 0, 2}, NULL);
}

static void a_file_that_cannot_be_read_so_is_refused(void **state)
{
    struct decoded_clip decoded;
    struct error error;
    (void)state;
    assert_int_equal(decode((struct file){3}, POOL_CHANNELS_AMBIX, &decoded, &error),
                     CLIP_DECODE_BAD);
    assert_non_null(strstr(error.text, "3 channels"));
    assert_int_equal(decode((struct file){9}, POOL_CHANNELS_DIRECT, &decoded, &error),
                     CLIP_DECODE_BAD);
    assert_non_null(strstr(error.text, "at most 8"));
}

static void assert_loop(unsigned start, unsigned end, int64_t start_frame, int64_t end_frame)
{
    struct decoded_clip decoded;
    struct error error;
    const struct file file = {.channels = 1, .loop_start = start, .loop_end = end};
    assert_int_equal(decode(file, POOL_CHANNELS_AUTO, &decoded, &error), CLIP_DECODE_DONE);
    assert_int_equal(decoded.clip.loop_start_frame, start_frame);
    assert_int_equal(decoded.clip.loop_end_frame, end_frame);
    decoded_clip_clear(&decoded);
}

static void a_loop_follows_the_rate_and_stays_within_the_clip(void **state)
{
    (void)state;
    assert_loop(0, 0, 0, 0);
    assert_loop(1000, 5000, 2000, 10000);
    assert_loop(1000, 5 * FRAMES, 2000, 2 * FRAMES);
    assert_loop(2 * FRAMES, 5 * FRAMES, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speakers_keep_their_directions),
        cmocka_unit_test(ambisonics_come_out_as_first_order_ambix),
        cmocka_unit_test(a_file_that_cannot_be_read_so_is_refused),
        cmocka_unit_test(a_loop_follows_the_rate_and_stays_within_the_clip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
