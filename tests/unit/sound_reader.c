/* The reader keeps time exactly, at any rate and in pieces of any size. */
#include "files/sound_reader.h"

#include <sndfile.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"
#include "support/unit.h"

enum { RATE = 48000, FRAMES_MAX = 192000 };

static float left[FRAMES_MAX], right[FRAMES_MAX];

static int make_path(void **state)
{
    char path[] = "/tmp/terrasong-sound-XXXXXX";
    const int descriptor = mkstemp(path);
    *state = strdup(path);
    return descriptor < 0 ? -1 : close(descriptor);
}

static int remove_path(void **state)
{
    unlink(*state);
    free(*state);
    return 0;
}

static void write_file(const char *path, int rate_hz, int channels, const float *samples,
                       int frames)
{
    SF_INFO info = {0, rate_hz, channels, SF_FORMAT_WAV | SF_FORMAT_FLOAT};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    assert_int_equal(sf_writef_float(file, samples, frames), frames);
    sf_close(file);
}

static int read_file(const char *path, int piece_frames)
{
    struct error error;
    struct sound_reader *reader = sound_reader_open(path, RATE, &error);
    assert_non_null(reader);
    int frames = 0;
    for (int got = piece_frames; got == piece_frames; frames += got)
        got = sound_reader_read(reader, left + frames, right + frames, piece_frames, &error);
    assert_int_equal(sound_reader_read(reader, left + frames, right + frames, 1, &error), 0);
    sound_reader_close(reader);
    return frames;
}

static float wave(int frame, int rate_hz, int side)
{
    return 0.5f * (float)sin(2 * M_PI * (side ? 997 : 440) * frame / rate_hz);
}

static void every_rate_comes_out_on_time(void **state)
{
    static const int rates_hz[] = {8000, 35467, 44100, RATE, 96000, 192000};
    static const int pieces[] = {1, 240, 30000};
    static float samples[2 * FRAMES_MAX];
    for (int r = 0; r < COUNT_OF(rates_hz); r++) {
        const int channels = 1 + r % 2;
        for (int i = 0; i < channels * rates_hz[r]; i++)
            samples[i] = wave(i / channels, rates_hz[r], i % channels);
        write_file(*state, rates_hz[r], channels, samples, rates_hz[r]);
        for (int p = 0; p < COUNT_OF(pieces); p++) {
            assert_int_equal(read_file(*state, pieces[p]), RATE);
            for (int i = RATE / 20; i < RATE - RATE / 20; i++) {
                assert_true(fabsf(left[i] - wave(i, RATE, 0)) < 0.001f);
                assert_true(fabsf(right[i] - wave(i, RATE, channels - 1)) < 0.001f);
            }
        }
    }
}

static void every_sample_comes_out_finite(void **state)
{
    write_file(*state, RATE, 1, (float[]){NAN, INFINITY, 1e30f, -1.5f}, 4);
    assert_int_equal(read_file(*state, 100), 4);
    assert_memory_equal(left, ((float[]){0, 0, 0, -1.5f}), 4 * sizeof(float));
}

static void surround_folds_to_its_own_sides(void **state)
{
    float samples[6][6] = {0};
    for (int channel = 0; channel < 6; channel++)
        samples[channel][channel] = 1;
    write_file(*state, RATE, 6, samples[0], 6);
    assert_int_equal(read_file(*state, 100), 6);
    for (int channel = 0; channel < 6; channel++) {
        assert_int_equal(left[channel] > 0, channel != 1 && channel != 5);
        assert_int_equal(right[channel] > 0, channel != 0 && channel != 4);
    }
}

static void assert_refused(const char *path, const char *cause)
{
    struct error error;
    assert_null(sound_reader_open(path, RATE, &error));
    assert_non_null(strstr(error.text, cause));
}

static void what_is_no_sound_file_is_refused_with_its_cause(void **state)
{
    assert_refused(*state, "empty");
    write_file(*state, 1, 1, (float[]){0}, 1);
    assert_refused(*state, "sample rate is 1 Hz");
    unlink(*state);
    assert_refused(*state, "No such file");
    assert_int_equal(mkfifo(*state, 0600), 0);
    assert_refused(*state, "pipe");
}

#define FILE_TEST(name) cmocka_unit_test_setup_teardown(name, make_path, remove_path)

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILE_TEST(every_rate_comes_out_on_time),
        FILE_TEST(every_sample_comes_out_finite),
        FILE_TEST(surround_folds_to_its_own_sides),
        FILE_TEST(what_is_no_sound_file_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
