/* Panning over the named layouts and over rigs of any shape, and the reading of custom layouts. */
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "mixer/panner.h"
#include "support/mixer_rig.h"

static const struct distance_law flat = {.rolloff_db = 0, .air_distance_m = 40};
static const enum MIX_LAYOUT speaker_kinds[] = {MIX_LAYOUT_QUAD, MIX_LAYOUT_5_1, MIX_LAYOUT_7_1,
                                                MIX_LAYOUT_7_1_4, MIX_LAYOUT_RING8};

static struct panner panner;
static struct layout layout;
static const char *trying;

static void use(enum MIX_LAYOUT kind, const char *speakers)
{
    struct error error;
    if (!rig_layout(&layout, kind, speakers, &error))
        fail_msg("%s", error.text);
    panner_init(&panner, &layout, NULL);
    trying = speakers;
}

static void require(bool holds, const char *what, float azimuth, float elevation)
{
    if (!holds)
        fail_msg("layout %d \"%s\": %s at %g/%g", layout.kind, trying, what, azimuth, elevation);
}

static struct side_aim aim_at(float azimuth, float elevation, float width)
{
    struct aim aim = {0};
    float place[3];
    direction_from_angles(azimuth, elevation, place);
    panner_aim(&panner, &flat, place, &(struct spread){.sides = 1, .width = width}, &aim);
    return aim.sides[0];
}

static void require_sound_panning(struct random *random)
{
    for (int channel = 0; channel < layout.channels; channel++) {
        const struct speaker *at = &layout.speakers[channel];
        const struct side_aim aim = aim_at(at->azimuth_degrees, at->elevation_degrees, 0);
        require(at->role != SPEAKER_PLACED || aim.gains[channel] > 0.999f,
                "a speaker does not play alone", at->azimuth_degrees, at->elevation_degrees);
    }
    for (int trial = 0; trial < 300; trial++) {
        const float azimuth = random_between(random, -180, 180);
        const float elevation = trial % 4 ? random_between(random, -90, 90) : 0;
        const float width = trial % 3 ? 0 : random_unit(random);
        const struct side_aim aim = aim_at(azimuth, elevation, width);
        const struct side_aim beside = aim_at(azimuth + 0.002f, elevation + 0.002f, width);
        float power = 0;
        for (int channel = 0; channel < layout.channels; channel++) {
            const float gain = aim.gains[channel];
            power += gain * gain;
            require(layout.speakers[channel].role == SPEAKER_PLACED ? gain >= 0 : gain == 0,
                    "a wrong gain", azimuth, elevation);
            require(fabsf(gain - beside.gains[channel]) < 0.05f, "a jump", azimuth, elevation);
        }
        require(fabsf(power - 1) < 1e-4f, "uneven power", azimuth, elevation);
    }
}

static void named_layouts_pan_with_constant_power(void **state)
{
    (void)state;
    struct random random = random_stream(1, "named");
    for (int i = 0; i < COUNT_OF(speaker_kinds); i++) {
        use(speaker_kinds[i], "");
        require_sound_panning(&random);
    }
}

static void awkward_rigs_cover_every_direction(void **state)
{
    (void)state;
    static const char dome[] =
        "0 20 40 60 80 100 120 140 160 180 200 220 240 260 280 300 320 340 0/40 45/40 90/40 135/40 "
        "180/40 225/40 270/40 315/40 0/70 72/70 144/70 216/70 288/70 0/90";
    static const char *const rigs[] = {"0",
                                       "0/90",
                                       "0/90 0/-90",
                                       "-90 90",
                                       "-30 30",
                                       "-3 0 3",
                                       "-60 -20 20 60 off lfe",
                                       "0 0/45 0/90 180/45 180",
                                       "45/60 135/60 225/60 315/60",
                                       "0/-30 120/-30 240/-30",
                                       "45/35 135/35 225/35 315/35 45/-35 135/-35 225/-35 315/-35",
                                       "0/5 90/-5 180/5 270/-5",
                                       dome};
    struct random random = random_stream(1, "awkward");
    for (int i = 0; i < COUNT_OF(rigs); i++) {
        use(MIX_LAYOUT_CUSTOM, rigs[i]);
        require_sound_panning(&random);
    }
}

/* Angles on a coarse grid give many speakers in one plane, which is the hard case. */
static void random_rigs_cover_every_direction(void **state)
{
    (void)state;
    static char text[CHANNELS_MAX * 12];
    for (uint32_t seed = 0; seed < 150; seed++) {
        struct random random = random_stream(seed, "rig");
        const int grid = seed % 2 ? 15 : 45, wanted = 1 + random_below(&random, CHANNELS_MAX);
        struct error error;
        for (int tries = 0, length = 0; tries < wanted; tries++) {
            const int azimuth = grid * random_below(&random, (seed % 3 ? 360 : 135) / grid);
            const int elevation = grid * random_below(&random, 135 / grid + 1) - 45;
            const int added = sprintf(text + length, " %d/%d", azimuth, elevation);
            length += check_speakers(text, &error) ? added : 0;
            text[length] = '\0';
        }
        use(MIX_LAYOUT_CUSTOM, text);
        require_sound_panning(&random);
    }
}

static void left_mirrors_right(void **state)
{
    (void)state;
    static const int mirror[] = {1, 0, 2, 3, 5, 4, 7, 6, 9, 8, 11, 10};
    use(MIX_LAYOUT_7_1_4, "");
    for (int azimuth = 0; azimuth <= 180; azimuth += 7)
        for (int elevation = -90; elevation <= 90; elevation += 9) {
            const struct side_aim right = aim_at(azimuth, elevation, 0);
            const struct side_aim left = aim_at(-azimuth, elevation, 0);
            for (int channel = 0; channel < layout.channels; channel++)
                require(fabsf(right.gains[channel] - left.gains[mirror[channel]]) < 1e-3f,
                        "no symmetry", azimuth, elevation);
        }
}

static void the_gains_point_at_the_source(void **state)
{
    (void)state;
    use(MIX_LAYOUT_RING8, "");
    for (int azimuth = -179; azimuth < 180; azimuth += 4) {
        const struct side_aim aim = aim_at(azimuth, 0, 0);
        float right = 0, ahead = 0;
        for (int channel = 0; channel < 8; channel++) {
            right += aim.gains[channel] * sinf(PI_F / 4 * channel);
            ahead += aim.gains[channel] * cosf(PI_F / 4 * channel);
        }
        assert_float_equal(atan2f(right, ahead) / RADIANS_PER_DEGREE, azimuth, 0.01);
        assert_true(__builtin_popcountll(aim.channels) <= 2);
    }
    use(MIX_LAYOUT_7_1_4, "");
    const struct side_aim overhead = aim_at(0, 90, 0);
    for (int channel = 0; channel < 12; channel++)
        assert_float_equal(overhead.gains[channel], (channel < 8 ? 0 : 0.5f), 1e-4);
}

static void custom_layouts_are_read_as_people_type_them(void **state)
{
    (void)state;
    use(MIX_LAYOUT_CUSTOM, " -30°,+30 ,\tLFE  270/45.5° Off");
    assert_int_equal(layout.channels, 5);
    assert_true(layout.speakers[0].azimuth_degrees == -30);
    assert_true(layout.speakers[2].role == SPEAKER_LFE && layout.speakers[4].role == SPEAKER_OFF);
    assert_true(layout.speakers[3].elevation_degrees == 45.5f);

    static const char *const faults[][2] = {
        {"", "no speakers"},
        {"lfe off", "no speaker has an angle"},
        {"0 left", "\"left\""},
        {"0/91", "\"0/91\""},
        {"400", "\"400\""},
        {"10/", "\"10/\""},
        {"nan", "\"nan\""},
        {"-90 0 270", "speakers 1 (-90) and 3 (270)"},
        {"0 3 6 9 12 15 18 21 24 27 30 33 36 39 42 45 48 51 54 57 60 63 66 69 72 75 78 81 84 87 90 "
         "93 96",
         "more than 32"}};
    for (int i = 0; i < COUNT_OF(faults); i++) {
        struct error error;
        assert_false(rig_layout(&layout, MIX_LAYOUT_CUSTOM, faults[i][0], &error));
        if (!strstr(error.text, faults[i][1]))
            fail_msg("%s", error.text);
    }
}

static void head_filters_keep_level_and_lag_at_every_rate(void **state)
{
    (void)state;
    static struct hrtf hrtf;
    enum { AHEAD = 0, RIGHT = 3 };
    for (int rate_hz = 24000; rate_hz <= RATE_MAX_HZ; rate_hz *= 2) {
        rig_hrtf(&hrtf, rate_hz);
        float gains[2] = {0};
        for (int ear = 0; ear < 2; ear++)
            for (int tap = 0; tap < hrtf.taps; tap++)
                gains[ear] += hrtf.responses[RIGHT][ear][tap];
        assert_float_equal(gains[1] / gains[0], 3, 0.01);
        assert_float_equal(hrtf.responses[AHEAD][0][0], M_SQRT1_2, 0.07);
        assert_float_equal(hrtf.left_lag_frames[RIGHT], 32.0f * rate_hz / 48000, 0.01);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(named_layouts_pan_with_constant_power),
        cmocka_unit_test(awkward_rigs_cover_every_direction),
        cmocka_unit_test(random_rigs_cover_every_direction),
        cmocka_unit_test(left_mirrors_right),
        cmocka_unit_test(the_gains_point_at_the_source),
        cmocka_unit_test(custom_layouts_are_read_as_people_type_them),
        cmocka_unit_test(head_filters_keep_level_and_lag_at_every_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
