/* Listening hears the same after a day or a year as it did at first. */
#include "analysis/analyser.h"
#include "analysis/tracker.h"
#include "support/unit.h"

enum { RATE_HZ = 48000, HOP = 240, SLICE = 480, PERIOD_FRAMES = 22517 };

static float kick_at(int64_t frame)
{
    float seconds = (float)(frame % PERIOD_FRAMES) / RATE_HZ;
    return 0.5f * sinf(2 * PI_F * 70 * seconds) * expf(-30 * seconds);
}

static void assert_on_the_kicks(const struct grid *grid, int64_t first_frame)
{
    assert_true(grid->running);
    assert_float_equal(grid->beat_frames, PERIOD_FRAMES, 4);
    int64_t past_kick = (grid_advanced(*grid, 0).frame - first_frame) % PERIOD_FRAMES;
    double off = remainder((double)past_kick, PERIOD_FRAMES);
    assert_float_equal(off, 0, 0.002 * RATE_HZ);
}

static const struct listen_options OPTIONS = {
    .gate_db = -55, .coast_s = 2, .bpm_min = 55, .bpm_max = 215};

/* A 32-bit count of frames would wrap in the middle of this, after 25 hours. */
static void the_frame_count_passes_32_bits(void **state)
{
    (void)state;
    const int64_t first_frame = (1LL << 32) - 6 * RATE_HZ;
    struct analyser *analyser = analyser_new(RATE_HZ, HOP);
    struct heard heard = {0};
    int kicks = 0, onsets = 0;
    for (int64_t frame = 0; frame < 30 * PERIOD_FRAMES - HOP; frame += HOP) {
        float samples[HOP];
        for (int i = 0; i < HOP; i++)
            samples[i] = kick_at(frame + i);
        analyser_step(analyser, (const float *[]){samples, samples}, first_frame + frame + HOP,
                      &OPTIONS, &heard);
        kicks += heard.hits[HIT_KICK] > 0;
        onsets += heard.hits[HIT_ONSET] > 0;
    }
    assert_int_equal(kicks, 30);
    assert_in_range(onsets, 29, 30);
    assert_on_the_kicks(&heard.grid, first_frame);
    analyser_free(analyser);
}

/* The tracker's own counts go on for as long as the music does. Here they start high. */
static void the_tracker_is_exact_after_a_year_of_music(void **state)
{
    (void)state;
    const int64_t year = 366LL * 24 * 3600 * SLICES_PER_SECOND;
    struct tracker *tracker = malloc(sizeof *tracker);
    struct network *network = network_new();
    tracker_init(
        tracker,
        &(struct tracker_timing){.rate_hz = RATE_HZ, .slice_frames = SLICE, .frames_per_sample = 2},
        network);
    tracker->now = tracker->flux.age = tracker->tempo.age = tracker->music_detect.age = year;
    tracker->grid_fit.blocks = year * SLICE / 2 / tracker->grid_fit.block_length;
    tracker->bars.number = year / 50;

    for (int64_t frame = 0; frame < 30 * PERIOD_FRAMES; frame += SLICE) {
        float samples[SLICE / 2], bands[FLUX_BANDS];
        for (int i = 0; i < SLICE / 2; i++)
            samples[i] = kick_at(frame + 2 * i);
        for (int band = 0; band < FLUX_BANDS; band++)
            bands[band] = expf(-30.0f * (float)(frame % PERIOD_FRAMES) / RATE_HZ);
        grid_fit_feed(&tracker->grid_fit, samples, SLICE / 2);
        tracker_step(tracker, bands, NULL, true, &OPTIONS);
    }
    assert_on_the_kicks(&tracker->grid, year * SLICE);
    network_free(network);
    free(tracker);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_frame_count_passes_32_bits),
        cmocka_unit_test(the_tracker_is_exact_after_a_year_of_music),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
