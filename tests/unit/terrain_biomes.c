/* Biomes and flora against their weights, and what does and does not make a new land. */
#include <stdio.h>

#include "support/worlds.h"
#include "terrain/plants.h"

static struct settings settings;

static void add_biome(int member, const char *name, const char *flora, float weight, float density)
{
    snprintf(settings.names[SCOPE_BIOME][member], NAME_SIZE, "%s", name);
    settings.config_texts[PARAM_BIOME_FLORA + member] = flora;
    settings.numbers[PARAM_BIOME_WEIGHT + member] = weight;
    settings.numbers[PARAM_BIOME_DENSITY + member] = density;
}

static struct land land_now(void)
{
    struct land land;
    land_init(&land, &settings);
    return land;
}

struct census {
    int plots[BIOMES_MAX], plants[BIOMES_MAX][PLANT_KIND_COUNT], total;
    struct range heights[BIOMES_MAX];
};

/* Of plots far apart, and clear of the valley. */
static struct census census_now(void)
{
    const struct land land = land_now();
    struct census census = {0};
    for (int row = 0; row < 600; row++) {
        struct plot plots[PLACES_MAX];
        struct plant plants[PLACES_MAX];
        for (int i = 0; i < PLACES_MAX; i++)
            plots[i] = (struct plot){200 + 31 * i, -31 * row};
        plants_grow(&land, plots, PLACES_MAX, plants);
        for (const struct plant *plant = plants; plant < plants + PLACES_MAX; plant++) {
            struct range *heights = &census.heights[plant->biome];
            heights->low = census.plots[plant->biome]++ ? MIN(heights->low, plant->y) : plant->y;
            heights->high = MAX(heights->high, plant->y);
            census.plants[plant->biome][plant->kind] += plant->present;
            census.total++;
        }
    }
    return census;
}

static void assert_share(int count, int of, float share)
{
    assert_float_equal((float)count / (float)of, share, 0.015f);
}

static void biomes_and_flora_follow_their_weights(void **state)
{
    (void)state;
    world_default(&settings, 5, TERRAIN_SHAPE_FLIGHT);
    add_biome(0, "wood", "pine 3, birch 1, rock 0", 3, 0.8f);
    add_biome(7, "desert", "cactus, rock 4", 1, 0.25f);
    add_biome(9, "unused", "palm", 0, 1);
    const struct census census = census_now();
    enum { DESERT, UNUSED, WOOD };
    assert_share(census.plots[WOOD], census.total, 0.75f);
    assert_int_equal(census.plots[UNUSED], 0);
    assert_share(census.plants[WOOD][PLANT_CONIFER], census.plots[WOOD], 0.6f);
    assert_share(census.plants[WOOD][PLANT_BIRCH], census.plots[WOOD], 0.2f);
    assert_int_equal(census.plants[WOOD][PLANT_ROCK], 0);
    assert_share(census.plants[DESERT][PLANT_CACTUS], census.plots[DESERT], 0.05f);
    assert_share(census.plants[DESERT][PLANT_ROCK], census.plots[DESERT], 0.2f);
}

static void a_height_between_biomes_goes_to_the_nearer(void **state)
{
    (void)state;
    world_default(&settings, 6, TERRAIN_SHAPE_FLIGHT);
    add_biome(0, "high", "", 1, 1);
    add_biome(1, "low", "", 1, 1);
    settings.numbers[PARAM_BIOME_HEIGHT_MIN] = 0.7f;
    settings.numbers[PARAM_BIOME_HEIGHT_MIN + 1] = 0.3f; /* crossed, and so sorted */
    settings.numbers[PARAM_BIOME_HEIGHT_MAX + 1] = 0.1f;
    const struct census census = census_now();
    assert_float_equal(census.heights[0].low, 0.4f, 0.08f);
    assert_float_equal(census.heights[1].high, 0.6f, 0.08f);
    for (int kind = 0; kind < PLANT_KIND_COUNT; kind++)
        assert_int_equal(census.plants[0][kind], 0);
}

static void the_order_of_sections_makes_no_difference(void **state)
{
    (void)state;
    world_default(&settings, 1, TERRAIN_SHAPE_FLIGHT);
    add_biome(0, "a", "palm", 1, 1);
    add_biome(1, "b", "rock", 2, 0.5f);
    const struct land first = land_now();
    world_default(&settings, 1, TERRAIN_SHAPE_FLIGHT);
    add_biome(3, "b", "Rock: 1", 2, 0.5f);
    add_biome(BIOMES_MAX - 1, "a", "palm", 1, 1);
    const struct land second = land_now();
    assert_true(land_same(&first, &second));
}

static bool changes_the_land(enum TERRAIN_SHAPE shape, int slot)
{
    world_default(&settings, 1, shape);
    const struct land before = land_now();
    const struct parameter *row = parameter_of_slot(slot);
    settings.numbers[slot] = row->initial == row->min ? parameter_max(row) : row->min;
    const struct land after = land_now();
    return !land_same(&before, &after);
}

static void only_what_shapes_a_chunk_makes_a_new_land(void **state)
{
    (void)state;
    static const int shaping[] = {
        PARAM_TERRAIN_POINTS,      PARAM_TERRAIN_SCATTER,     PARAM_TERRAIN_SCALE,
        PARAM_TERRAIN_MIX,         PARAM_TERRAIN_OCTAVES,     PARAM_TERRAIN_LACUNARITY,
        PARAM_TERRAIN_SHARPNESS,   PARAM_TERRAIN_PERSISTENCE, PARAM_TERRAIN_PLANTS,
        PARAM_TERRAIN_BIOME_SCALE, PARAM_SEED_TERRAIN,        PARAM_SEED_BIOMES,
    };
    static const int harmless[] = {PARAM_TERRAIN_SIZE, PARAM_TERRAIN_PEAK,   PARAM_TERRAIN_SPEED,
                                   PARAM_CAMERA_X,     PARAM_CAMERA_HEADING, PARAM_SEED_BIRDS};
    for (int shape = TERRAIN_SHAPE_FLIGHT; shape <= TERRAIN_SHAPE_ISLAND; shape++) {
        for (int i = 0; i < COUNT_OF(shaping); i++)
            assert_true(changes_the_land(shape, shaping[i]));
        for (int i = 0; i < COUNT_OF(harmless); i++)
            assert_false(changes_the_land(shape, harmless[i]));
        assert_int_equal(changes_the_land(shape, PARAM_VALLEY_WIDTH),
                         shape == TERRAIN_SHAPE_FLIGHT);
        assert_int_equal(changes_the_land(shape, PARAM_ISLAND_RADIUS),
                         shape == TERRAIN_SHAPE_ISLAND);
    }
}

static void flora_is_read_as_people_type_it(void **state)
{
    (void)state;
    static const char *const alike[] = {"conifer 3, birch 1", "Pine 3 BIRCH",
                                        " birch,conifer:3.0, ", "conifer = 2,\tbirch, pine",
                                        "birch 1; conifer 3"};
    for (int i = 0; i < COUNT_OF(alike); i++) {
        const float wanted[PLANT_KIND_COUNT] = {[PLANT_CONIFER] = 3, [PLANT_BIRCH] = 1};
        float weights[PLANT_KIND_COUNT];
        struct error error;
        assert_true(flora_parse(alike[i], weights, &error));
        assert_memory_equal(weights, wanted, sizeof wanted);
    }
}

static void bad_flora_is_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"conifer 3, triffid 1", "\"triffid\" is not a kind of plant; use conifer, broadleaf"},
        {"3 conifer", "\"3\" is not a kind of plant"},
        {"palm -1", "\"-1\" is not a weight for palm; use a number from 0"},
        {"palm 1e30", "\"1e30\" is not a weight"},
        {"palm 30%", "\"30%\" is not a weight"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        assert_false(check_flora(cases[i][0], &error));
        assert_non_null(strstr(error.text, cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(biomes_and_flora_follow_their_weights),
        cmocka_unit_test(a_height_between_biomes_goes_to_the_nearer),
        cmocka_unit_test(the_order_of_sections_makes_no_difference),
        cmocka_unit_test(only_what_shapes_a_chunk_makes_a_new_land),
        cmocka_unit_test(flora_is_read_as_people_type_it),
        cmocka_unit_test(bad_flora_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
