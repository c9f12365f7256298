/* Loops, generators, and clips that have directions of their own. */
#include "mixer/voice_pool.h"
#include "support/mixer_measures.h"

enum { RATE_HZ = 48000, FRAMES = RATE_HZ / 4 };

static struct rig play(enum MIX_LAYOUT kind, struct cue cue)
{
    struct rig rig = rig_new(kind, RATE_HZ, 0, FRAMES);
    rig_cue(&rig, cue);
    rig_play(&rig, FRAMES);
    return rig;
}

static void a_loop_sounds_like_the_same_written_out(void **state)
{
    (void)state;
    static const double speeds[] = {1, 0.3, 0.9, 1.2, 3.7};
    static const int loops[][2] = {{0, 0}, {100, 2000}, {0, 777}, {1500, 1507}, {40, 41}};
    for (int trial = 0; trial < COUNT_OF(speeds) * COUNT_OF(loops); trial++) {
        struct clip clip = noise_new(1, 2000), written = tone_new(0, 0, 4 * FRAMES, false);
        const int *loop = loops[trial % COUNT_OF(loops)], end = loop[1] ? loop[1] : 2000;
        clip.loop_start_frame = loop[0];
        clip.loop_end_frame = loop[1];
        for (int i = 0; i < written.frames; i++)
            ((float *)written.channels[0])[i] =
                clip.channels[0][i < end ? i : loop[0] + (i - end) % (end - loop[0])];
        struct cue cue = clip_at(&written, 1);
        cue.frame = 33;
        cue.end_frame = FRAMES - 1000;
        cue.clip.speed = speeds[trial / COUNT_OF(loops)];
        struct rig plain = play(MIX_LAYOUT_STEREO, cue);
        cue.clip.clip = &clip;
        cue.clip.loops = true;
        struct rig looped = play(MIX_LAYOUT_STEREO, cue);
        assert_between(rig_difference(&plain, &looped), 0, 1e-6);
        assert_true(rig_peak(&looped, FRAMES / 2, FRAMES) > 0 &&
                    rig_peak(&looped, FRAMES - 1000, FRAMES) == 0);
        rig_clear(&plain);
        rig_clear(&looped);
        tone_clear(&clip);
        tone_clear(&written);
    }
}

static struct cue rain(uint64_t seed)
{
    struct cue cue = clip_at(NULL, 1);
    cue.clip.generator = POOL_GENERATOR_RAIN;
    cue.clip.strength = 0.7f;
    cue.clip.seed = seed;
    return cue;
}

static void a_generator_comes_out_as_it_is_made_and_follows_its_cues(void **state)
{
    (void)state;
    enum { CHANGE_FRAME = 40 * QUANTUM_MAX, FADE_FRAMES = RATE_HZ * CUE_SHORT_FADE_MS / 1000 };
    static _Alignas(64) unsigned char memory[GENERATOR_BYTES_MAX];
    struct generator *generator = (void *)memory;
    struct rig rig = rig_new(MIX_LAYOUT_STEREO, RATE_HZ, 0, FRAMES);
    rig_cue(&rig, rain(5));
    rig_cue(&rig, (struct cue){.frame = CHANGE_FRAME, .kind = CUE_STRENGTH, .clip.strength = 0.2f});
    rig_cue(&rig,
            (struct cue){
                .frame = CHANGE_FRAME, .end_frame = RATE_HZ, .kind = CUE_SPEED, .clip.speed = 1.5});
    rig_play(&rig, FRAMES);
    assert_true(rig.out[0][0] == 0 && rig_peak(&rig, 0, FRAMES) > 1e-3f);
    generator_start(generator, POOL_GENERATOR_RAIN, 5, 0.7f, RATE_HZ);
    for (int done = 0; done + QUANTUM_MAX <= FRAMES; done += QUANTUM_MAX) {
        float sides[2][QUANTUM_MAX];
        const bool changed = done >= CHANGE_FRAME;
        generator_run(generator, changed ? 0.2f : 0.7f, changed ? 1.5f : 1, sides[0], sides[1],
                      QUANTUM_MAX);
        for (int side = 0; side < 2 && done >= FADE_FRAMES; side++)
            for (int i = 0; i < QUANTUM_MAX; i++)
                assert_between(rig.out[side][done + i] - sides[side][i], -1e-6, 1e-6);
    }
    rig_clear(&rig);
}

static void generators_end_on_time_and_give_their_slots_back(void **state)
{
    (void)state;
    struct rig rig = rig_new(MIX_LAYOUT_STEREO, RATE_HZ, 0, FRAMES);
    for (int i = 0; i < GENERATOR_SLOTS + 10; i++) {
        struct cue cue = rain(i);
        cue.voice_index = i;
        cue.end_frame = 1001;
        rig_cue(&rig, cue);
    }
    struct cue later = rain(1);
    later.frame = 5003;
    later.serial = 1;
    rig_cue(&rig, later);
    rig_cue(&rig, (struct cue){.frame = 9000, .kind = CUE_STOP, .serial = 1, .fade_frames = 500});
    rig_play(&rig, FRAMES);
    assert_true(rig_peak(&rig, 0, 1001) > 0 && rig_peak(&rig, 1001, 5003) == 0);
    assert_true(rig_peak(&rig, 5003, 9500) > 0 && rig_peak(&rig, 9500, FRAMES) == 0);
    rig_clear(&rig);
}

/* Where the sound seems to come from, in degrees to the right: by the speakers' energy vector, or
 * in AmbiX by the intensity. */
static double azimuth_heard(const struct rig *rig)
{
    double right = 0, ahead = 0;
    if (rig->layout.kind == MIX_LAYOUT_AMBIX) {
        right = -products(rig->out[AMBIX_W], rig->out[AMBIX_Y], FRAMES);
        ahead = products(rig->out[AMBIX_W], rig->out[AMBIX_X], FRAMES);
        return atan2(right, ahead) / RADIANS_PER_DEGREE;
    }
    for (int channel = 0; channel < rig->layout.channels; channel++) {
        const struct speaker *speaker = &rig->layout.speakers[channel];
        const double energy = products(rig->out[channel], rig->out[channel], FRAMES);
        float direction[3];
        direction_from_angles(speaker->azimuth_degrees, speaker->elevation_degrees, direction);
        right += energy * direction[AXIS_RIGHT];
        ahead += energy * direction[AXIS_AHEAD];
    }
    return atan2(right, ahead) / RADIANS_PER_DEGREE;
}

/* Two channels tell only left from right. */
static void assert_heard_from(const struct clip *clip, float azimuth_degrees, double within_degrees)
{
    const double source_db =
        energy_db(clip->channels[clip->form == CLIP_AMBIX ? AMBIX_W : 2], FRAMES);
    for (enum MIX_LAYOUT kind = 0; kind < MIX_LAYOUT_CUSTOM; kind++) {
        struct rig rig = play(kind, clip_at(clip, 1));
        if (rig.layout.channels == 2) {
            const double lean_db = energy_db(rig.out[1], FRAMES) - energy_db(rig.out[0], FRAMES);
            assert_between(azimuth_degrees > 0 ? lean_db : -lean_db, 2, INFINITY);
        } else {
            assert_between(remainder(azimuth_heard(&rig) - azimuth_degrees, 360), -within_degrees,
                           within_degrees);
        }
        const double level_db = kind == MIX_LAYOUT_AMBIX ? energy_db(rig.out[0], FRAMES)
                                                         : rig_energy_db(&rig, 0, FRAMES);
        assert_between(level_db - source_db, -4, 4);
        rig_clear(&rig);
    }
}

static const float corners_degrees[] = {-45, 45, -135, 135};

static void a_channel_for_a_speaker_keeps_its_direction_in_every_layout(void **state)
{
    (void)state;
    struct clip noise = noise_new(1, FRAMES), silence = tone_new(0, 0, FRAMES, false);
    const float *none = silence.channels[0];
    for (int i = 0; i < COUNT_OF(corners_degrees); i++) {
        const struct clip quad = {.channels = {none, none, noise.channels[0], none},
                                  .frames = FRAMES,
                                  .form = CLIP_SPEAKERS,
                                  .azimuths_degrees = {0, 180, corners_degrees[i], 90}};
        assert_heard_from(&quad, corners_degrees[i], 20);
    }
    tone_clear(&noise);
    tone_clear(&silence);
}

static void a_surround_clip_goes_straight_to_its_own_layout(void **state)
{
    (void)state;
    struct clip noise = noise_new(1, FRAMES + 600);
    struct clip clip = {.frames = FRAMES,
                        .form = CLIP_SPEAKERS,
                        .azimuths_degrees = {-30, 30, 0, CLIP_LFE_DEGREES, -110, 110}};
    for (int channel = 0; channel < 6; channel++)
        clip.channels[channel] = noise.channels[0] + 100 * channel;
    struct rig rig = play(MIX_LAYOUT_5_1, clip_at(&clip, 1));
    for (int channel = 0; channel < 6; channel++)
        for (int i = 0; i < FRAMES; i++)
            assert_between(rig.out[channel][i] - clip.channels[channel][i], -1e-4, 1e-4);
    rig_clear(&rig);
    tone_clear(&noise);
}

static void an_ambix_clip_keeps_its_directions_in_every_layout(void **state)
{
    (void)state;
    for (int i = 0; i < COUNT_OF(corners_degrees); i++) {
        const float angle = corners_degrees[i] * RADIANS_PER_DEGREE;
        const float gains[] = {1, -sinf(angle), 0, cosf(angle)};
        struct clip parts[4], clip = {.frames = FRAMES, .form = CLIP_AMBIX};
        for (int channel = 0; channel < 4; channel++) {
            parts[channel] = noise_new(1, FRAMES);
            clip.channels[channel] = parts[channel].channels[0];
            for (int frame = 0; frame < FRAMES; frame++)
                ((float *)clip.channels[channel])[frame] *= gains[channel];
        }
        /* 5.1 has no speaker nearer to a rear corner than this. */
        assert_heard_from(&clip, corners_degrees[i], 25);
        for (int channel = 0; channel < 4; channel++)
            tone_clear(&parts[channel]);
    }
}

static void at_no_width_an_ambix_clip_is_a_point(void **state)
{
    (void)state;
    struct clip noise = noise_new(1, FRAMES), other = noise_new(2, FRAMES);
    const struct clip clip = {
        .channels = {noise.channels[0], other.channels[0], other.channels[0], noise.channels[0]},
        .frames = FRAMES,
        .form = CLIP_AMBIX};
    for (enum MIX_LAYOUT kind = 0; kind <= MIX_LAYOUT_CUSTOM; kind++) {
        struct cue cue = clip_at(&clip, 0);
        cue.place[AXIS_RIGHT] = 5;
        struct rig folded = play(kind, cue);
        cue.clip.clip = &noise;
        struct rig mono = play(kind, cue);
        assert_between(rig_difference(&folded, &mono) / rig_peak(&mono, 0, FRAMES), 0, 1e-5);
        rig_clear(&folded);
        rig_clear(&mono);
    }
    tone_clear(&noise);
    tone_clear(&other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_sounds_like_the_same_written_out),
        cmocka_unit_test(a_generator_comes_out_as_it_is_made_and_follows_its_cues),
        cmocka_unit_test(generators_end_on_time_and_give_their_slots_back),
        cmocka_unit_test(a_channel_for_a_speaker_keeps_its_direction_in_every_layout),
        cmocka_unit_test(a_surround_clip_goes_straight_to_its_own_layout),
        cmocka_unit_test(an_ambix_clip_keeps_its_directions_in_every_layout),
        cmocka_unit_test(at_no_width_an_ambix_clip_is_a_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
