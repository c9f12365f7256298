/* The noise kernels: against a plain reference, against each other, and far from the origin. */
#include "support/worlds.h"

enum { SEEDS = 200 };

/* The definition of the noise, in doubles, one place at a time. */
struct corner {
    uint32_t hash;
    double first, second; /* -1..1 */
};

static struct corner corner_at(const struct octave *octave, double column, double row)
{
    uint32_t hash = ((uint32_t)(int64_t)column * 0x9e3779b1U + octave->key) ^
                    (uint32_t)(int64_t)row * 0x85ebca77U;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
    return (struct corner){hash, (int32_t)hash / 0x1p31, (int32_t)(hash << 12) / 0x1p31};
}

static void to_lattice(const struct octave *octave, double *x, double *z)
{
    const double turned = *x * octave->cosine - *z * octave->sine + octave->shift[0];
    *z = *x * octave->sine + *z * octave->cosine + octave->shift[1];
    *x = turned;
}

static double ease(double t)
{
    return 6 * pow(t, 5) - 15 * pow(t, 4) + 10 * pow(t, 3);
}

static double plain_perlin(const struct octave *octave, double x, double z)
{
    double sum = 0;
    to_lattice(octave, &x, &z);
    for (int across = 0; across < 2; across++) {
        for (int along = 0; along < 2; along++) {
            const double column = floor(x) + across, row = floor(z) + along;
            const struct corner corner = corner_at(octave, column, row);
            sum += (corner.first * (x - column) + corner.second * (z - row)) *
                   ease(1 - fabs(x - column)) * ease(1 - fabs(z - row));
        }
    }
    return sum * octave->weight;
}

/* It searches 49 cells, to show that the kernel's nine are enough. */
static void plain_cellular(const struct octave *octave, double x, double z, double distances[2],
                           uint32_t *site)
{
    to_lattice(octave, &x, &z);
    distances[0] = distances[1] = 1.175;
    for (int across = -3; across <= 3; across++) {
        for (int along = -3; along <= 3; along++) {
            const double column = floor(x) + across, row = floor(z) + along;
            const struct corner corner = corner_at(octave, column, row);
            const double distance = hypot(column + 0.5 + 0.325 * corner.first - x,
                                          row + 0.5 + 0.325 * corner.second - z);
            distances[1] = fmin(distances[1], fmax(distances[0], distance));
            *site = distance < distances[0] ? corner.hash : *site;
            distances[0] = fmin(distances[0], distance);
        }
    }
}

struct trial {
    struct octave octaves[4];
    struct places places;
};

/* Every count of places, from the origin to the world's edge, up to the highest frequency. */
static struct trial trial_of(int seed)
{
    struct random random = random_stream(seed, "noise test");
    struct trial trial = {.places.count = 1 + seed % PLACES_MAX};
    for (int i = 0; i < 4; i++)
        trial.octaves[i] = octave_draw(&random, NOISE_FREQUENCY_MAX >> 3 * i, 0.25f);
    const double reach = seed % 2 ? CHUNK_INDEX_MAX : 3;
    for (int i = 0; i < trial.places.count; i++) {
        trial.places.x[i] = reach * (double)(int64_t)random_bits(&random) / 0x1p63;
        trial.places.z[i] = reach * (double)(int64_t)random_bits(&random) / 0x1p63;
    }
    return trial;
}

static void perlin_matches_the_reference(void **state)
{
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        const struct trial trial = trial_of(seed);
        float fast[PLACES_MAX], portable[PLACES_MAX];
        noise_perlin(trial.octaves, 4, &trial.places, fast);
        noise_perlin_portable(trial.octaves, 4, &trial.places, portable);
        for (int i = 0; i < trial.places.count; i++) {
            double plain = 0;
            for (int octave = 0; octave < 4; octave++)
                plain += plain_perlin(&trial.octaves[octave], trial.places.x[i], trial.places.z[i]);
            assert_for_seed(seed, fabs(fast[i] - plain) < 5e-6);
            assert_for_seed(seed, fast[i] == portable[i]);
        }
    }
}

static void cellular_matches_the_reference(void **state)
{
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        const struct trial trial = trial_of(seed);
        const struct octave *octave = &trial.octaves[seed / 2 % 4];
        struct cells fast, portable;
        noise_cellular(octave, &trial.places, &fast);
        noise_cellular_portable(octave, &trial.places, &portable);
        for (int i = 0; i < trial.places.count; i++) {
            double plain[2];
            uint32_t site = 0;
            plain_cellular(octave, trial.places.x[i], trial.places.z[i], plain, &site);
            assert_for_seed(seed, fabs(fast.nearest[i] - plain[0]) < 5e-6);
            assert_for_seed(seed, fabs(fast.second[i] - plain[1]) < 5e-6);
            assert_for_seed(seed, fast.site[i] == site || plain[1] - plain[0] < 1e-5);
            assert_for_seed(seed, fast.nearest[i] == portable.nearest[i]);
            assert_for_seed(seed, fast.second[i] == portable.second[i]);
            assert_for_seed(seed, fast.site[i] == portable.site[i]);
        }
    }
}

/* A place goes through vector code in a crowd, and through scalar code alone. */
static void a_height_does_not_depend_on_its_company(void **state)
{
    static struct settings settings;
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        struct land land;
        world_random(&settings, seed);
        land_init(&land, &settings);
        const struct places places = trial_of(seed).places;
        float heights[PLACES_MAX];
        ground_heights(&land.ground, &places, heights);
        for (int i = 0; i < places.count; i++)
            assert_for_seed(seed,
                            heights[i] == ground_height(&land.ground, places.x[i], places.z[i]));
    }
}

/* Steps of 5 mm on the default scale neither stall nor jump. */
static void the_ground_is_smooth_at_the_edge_of_the_world(void **state)
{
    static struct settings settings;
    (void)state;
    struct land land;
    world_default(&settings, 1, TERRAIN_SHAPE_FLIGHT);
    land_init(&land, &settings);
    const double far = CHUNK_INDEX_MAX - 0.5, step = 2.5e-5;
    int stalls = 0;
    for (int i = 0; i < 2000; i++) {
        const float change = ground_height(&land.ground, -far, far + (i + 1) * step) -
                             ground_height(&land.ground, -far, far + i * step);
        assert_true(fabsf(change) < 10 * step);
        stalls += change == 0;
    }
    assert_in_range(stalls, 0, 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perlin_matches_the_reference),
        cmocka_unit_test(cellular_matches_the_reference),
        cmocka_unit_test(a_height_does_not_depend_on_its_company),
        cmocka_unit_test(the_ground_is_smooth_at_the_edge_of_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
