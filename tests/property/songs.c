/* What is promised of species and songs, over many seeds; and what a few seeds mean, for good. */
#include "support/unit.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "engine/birds/song.h"

enum { RATE_HZ = 48000, SEEDS = 40 };

static struct song_request plain_request(int individual, uint64_t key)
{
    return (struct song_request){.individual = individual,
                                 .theme = (uint32_t)key,
                                 .key = key,
                                 .limit_s = 6,
                                 .rate_hz = RATE_HZ};
}

struct summary {
    int syllables;
    double seconds, mean_octaves; /* of the syllables' first pitches, above 1 kHz */
};

static struct summary summarise(const struct species *species, const struct song_request *request)
{
    struct song song;
    song_init(&song, species, request);
    struct summary summary = {.seconds = song.seconds};
    for (struct utterance utterance; song_next(&song, &utterance); summary.syllables++)
        summary.mean_octaves += log2(utterance.syllable.pitch_hz / 1000.0);
    summary.mean_octaves /= summary.syllables;
    return summary;
}

static bool is_singable(const struct syllable *s, int rate_hz)
{
    return s->frames > 0 && s->pitch_hz > 0 && s->pitch_hz <= (float)rate_hz / 3 && s->gain > 0 &&
           s->gain <= 1 && s->attack > 0 && s->release > 0 && s->brightness < 0.9f &&
           s->roughness <= 1 && s->flutter.quickening > -0.9f && s->sway.pull <= 1 &&
           s->ramps[0].until < s->ramps[1].until && s->ramps[2].until == 1;
}

static bool is_sound(const struct species *species, const struct song_request *request)
{
    struct song song;
    song_init(&song, species, request);
    int64_t end = 0;
    for (struct utterance utterance; song_next(&song, &utterance);) {
        const bool follows = end ? utterance.offset_frames > end : utterance.offset_frames == 0;
        if (!follows || !is_singable(&utterance.syllable, request->rate_hz))
            return false;
        end = utterance.offset_frames + utterance.syllable.frames;
    }
    return end > 0 && end == llround(song.seconds * request->rate_hz) &&
           song.seconds <= request->limit_s;
}

static void songs_are_sound_at_every_extreme(void **state)
{
    (void)state;
    static const float limits_s[] = {0.5f, 6, 30};
    static const int rates_hz[] = {RATE_MIN_HZ, 44100, RATE_MAX_HZ};
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct random random = random_stream(seed, "extremes");
        for (int number = 0; number < SPECIES_MAX; number++) {
            struct species species;
            species_init(&species, seed, number);
            struct song_request request = plain_request(number % 8, random_bits(&random));
            request.strangeness = (float)random_below(&random, 3) / 2;
            request.transpose_octaves = (float)random_below(&random, 4) - 2;
            request.limit_s = limits_s[random_below(&random, COUNT_OF(limits_s))];
            request.rate_hz = rates_hz[random_below(&random, COUNT_OF(rates_hz))];
            if (!is_sound(&species, &request))
                fail_msg("seed %u, species %d", seed, number);
        }
    }
}

static void every_eight_species_hold_every_family(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct species all[SPECIES_MAX];
        for (int number = 0; number < SPECIES_MAX; number++) {
            species_init(&all[number], seed, number);
            assert_int_equal(all[number].family->nocturnal, number % 8 == 7);
            for (int other = number / 8 * 8; other < number; other++) {
                if (all[other].family == all[number].family)
                    fail_msg("seed %u: species %d and %d", seed, other, number);
            }
        }
    }
}

static void every_species_has_its_own_words_of_every_kind(void **state)
{
    (void)state;
    for (enum element_kind kind = 0; kind < ELEMENT_KINDS; kind++) {
        struct word words[SPECIES_MAX];
        for (int number = 0; number < SPECIES_MAX; number++) {
            struct species species;
            species_init(&species, 5, number);
            vocabulary_ornament(&words[number], &species, kind, 0);
            assert_int_equal(words[number].elements[0].kind, kind);
            for (int other = 0; other < number; other++)
                assert_true(words[other].seconds != words[number].seconds);
        }
    }
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static void assert_spread(float *values, int count, const struct range wanted[3])
{
    qsort(values, (size_t)count, sizeof *values, compare_floats);
    const float found[3] = {values[count / 20], values[count / 2], values[count - 1 - count / 20]};
    for (int i = 0; i < 3; i++) {
        if (found[i] < wanted[i].low || found[i] > wanted[i].high)
            fail_msg("the 5th, 50th and 95th percentiles are %g, %g, %g", found[0], found[1],
                     found[2]);
    }
}

/* Songbirds have syllables of about 23, 90 and 466 ms at these percentiles, gaps of 9, 40 and 185
 * ms, and pitches of 2.4, 3.9 and 6.4 kHz. */
static void lifelike_songs_have_the_measures_of_songbirds(void **state)
{
    (void)state;
    enum { COUNT = 8000 };
    static float lengths_ms[COUNT], gaps_ms[COUNT], pitches_khz[COUNT];
    int count = 0;
    for (uint32_t seed = 0; count < COUNT; seed++) {
        struct species species;
        struct song song;
        species_init(&species, seed, (int)seed % 7);
        const struct song_request request = plain_request(0, seed);
        song_init(&song, &species, &request);
        for (struct utterance said; count < COUNT && song_next(&song, &said); count++) {
            lengths_ms[count] = (float)said.syllable.frames * 1000 / RATE_HZ;
            gaps_ms[count] = (float)(song.next_s - said.end_s) * 1000;
            pitches_khz[count] = said.syllable.pitch_hz / 1000;
        }
    }
    assert_spread(lengths_ms, COUNT, (struct range[]){{15, 35}, {55, 130}, {200, 600}});
    assert_spread(gaps_ms, COUNT, (struct range[]){{5, 15}, {20, 60}, {100, 300}});
    assert_spread(pitches_khz, COUNT, (struct range[]){{1.5f, 3}, {3.3f, 4.7f}, {5.5f, 7.5f}});
}

static void no_bird_sings_the_same_song_twice(void **state)
{
    (void)state;
    enum { SONGS = 300 };
    for (int number = 0; number < FAMILY_COUNT; number++) {
        struct species species;
        struct summary songs[SONGS];
        species_init(&species, 11, number);
        struct random keys = species_stream(&species, BRANCH_SONGS, 0);
        for (int i = 0; i < SONGS; i++) {
            const struct song_request request = plain_request(0, random_bits(&keys));
            songs[i] = summarise(&species, &request);
            for (int j = 0; j < i; j++) {
                if (fabs(songs[i].seconds - songs[j].seconds) < 1e-4 &&
                    fabs(songs[i].mean_octaves - songs[j].mean_octaves) < 1e-4)
                    fail_msg("species %d, songs %d and %d", number, j, i);
            }
        }
    }
}

/* Given the same song to sing, one bird is always higher than another by about the same amount. */
static void each_bird_keeps_a_voice_of_its_own(void **state)
{
    (void)state;
    double apart = 0, wavering = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct species species;
        species_init(&species, seed, (int)seed % 8);
        double octaves[2][2];
        for (int i = 0; i < 4; i++) {
            struct song song;
            const struct song_request request = plain_request(i / 2, seed * 4 + i);
            song_init(&song, &species, &request);
            octaves[i / 2][i % 2] = log2((double)song.pitch_hz);
        }
        wavering += fabs(octaves[0][0] - octaves[0][1]) + fabs(octaves[1][0] - octaves[1][1]);
        apart += fabs(octaves[0][0] - octaves[1][0]) + fabs(octaves[0][1] - octaves[1][1]);
    }
    assert_true(apart > 2.5 * wavering);
}

static void an_answer_opens_with_the_word_that_it_heard(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct species species;
        struct song call, answer;
        species_init(&species, seed, (int)seed % 8);
        struct song_request request = plain_request(0, seed);
        song_init(&call, &species, &request);
        request.individual = 1;
        request.key = ~request.key;
        song_init(&answer, &species, &request);
        assert_int_equal(call.phrase.word.number, answer.phrase.word.number);
    }
}

static void each_species_keeps_its_hours(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct species species;
        species_init(&species, seed, (int)seed % 8);
        const float night = species_keenness(&species, 1), dawn = species_keenness(&species, 6.5f);
        const float noon = species_keenness(&species, 12);
        if (species.family->nocturnal ? night < 10 * noon : dawn < 2 * noon || dawn < 50 * night)
            fail_msg("seed %u: %g at night, %g at dawn, %g at noon", seed, night, dawn, noon);
        for (int minute = 0; minute <= 24 * 60; minute++) {
            const float now = species_keenness(&species, (float)minute / 60);
            const float next = species_keenness(&species, (float)((minute + 1) % (24 * 60)) / 60);
            if (!(now > 0 && fabsf(next - now) < 0.05f))
                fail_msg("seed %u, minute %d", seed, minute);
        }
    }
}

/* These figures are what the seeds mean. A release that changes them breaks users' shows. */
static void seeds_keep_their_meaning(void **state)
{
    (void)state;
    static const struct {
        uint32_t seed;
        int number;
        float strangeness;
        const char *family;
        float pitch_hz, wake_hour;
        struct summary song;
    } known[] = {
        {1, 0, 0, "thrush", 2612.4f, 4.502f, {21, 3.1391, 1.6816}},
        {1, 1, 0, "crier", 1309.9f, 3.910f, {4, 1.0624, 0.4915}},
        {1, 2, 0, "warbler", 3189.3f, 5.372f, {32, 3.7330, 1.9193}},
        {1, 3, 0, "bunting", 5564.1f, 5.430f, {16, 2.4715, 2.4853}},
        {1, 4, 0, "tit", 4313.6f, 4.873f, {40, 1.6640, 2.2442}},
        {1, 5, 0, "finch", 3896.5f, 5.745f, {16, 1.6854, 2.1906}},
        {1, 6, 0, "whistler", 2056.2f, 4.827f, {8, 2.6988, 1.3103}},
        {1, 7, 0, "owl", 693.2f, 21.114f, {4, 3.0311, -0.7581}},
        {0, 0, 0, "crier", 1671.7f, 4.783f, {5, 1.7483, 1.0440}},
        {2024, 21, 0.5f, "thrush", 2545.4f, 4.229f, {13, 3.2959, 1.3903}},
        {2024, 63, 1, "owl", 783.3f, 20.412f, {6, 3.4293, 0.3003}},
        {16777215, 40, 1, "warbler", 3900.5f, 5.102f, {45, 4.7773, 1.2329}},
    };
    for (int i = 0; i < COUNT_OF(known); i++) {
        struct species species;
        species_init(&species, known[i].seed, known[i].number);
        struct song_request request = plain_request(i % 4, i);
        request.strangeness = known[i].strangeness;
        const struct summary song = summarise(&species, &request);
        assert_string_equal(species.family->name, known[i].family);
        assert_float_equal(species.pitch_hz, known[i].pitch_hz, 0.5);
        assert_float_equal(species.wake_hour, known[i].wake_hour, 0.01);
        assert_int_equal(song.syllables, known[i].song.syllables);
        assert_float_equal(song.seconds, known[i].song.seconds, 0.002);
        assert_float_equal(song.mean_octaves, known[i].song.mean_octaves, 0.002);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(songs_are_sound_at_every_extreme),
        cmocka_unit_test(every_eight_species_hold_every_family),
        cmocka_unit_test(every_species_has_its_own_words_of_every_kind),
        cmocka_unit_test(lifelike_songs_have_the_measures_of_songbirds),
        cmocka_unit_test(no_bird_sings_the_same_song_twice),
        cmocka_unit_test(each_bird_keeps_a_voice_of_its_own),
        cmocka_unit_test(an_answer_opens_with_the_word_that_it_heard),
        cmocka_unit_test(each_species_keeps_its_hours),
        cmocka_unit_test(seeds_keep_their_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
