/* Perches, in the real land of many seeds: in flight and on the island, flat and at full height. */
#include "support/unit.h"

#include "base/numbers.h"
#include "engine/birds/perch.h"
#include "engine/surroundings.h"
#include "terrain/land.h"

enum { SEEDS = 24, BIRDS = 120 };

struct world {
    struct settings settings;
    struct land land;
    struct hop hop;
    struct random random;
};

/* Odd seeds are islands, and every third is flat. */
static void make_world(struct world *world, uint32_t seed, float above_m)
{
    settings_init(&world->settings);
    world->settings.numbers[PARAM_SEED_WORLD] = (float)seed;
    world->settings.numbers[PARAM_TERRAIN_SHAPE] = (float)(seed % 2);
    land_init(&world->land, &world->settings);
    world->random = random_stream(seed, "test");
    world->hop = (struct hop){
        .settings = &world->settings,
        .relief.height = seed % 3 ? 1 : 0,
        .camera = {.land = &world->land, .z_m = seed % 2 ? -300 : 1.5e9},
    };
    world->hop.camera.y_m = surroundings_ground_m(&world->hop, 0, 0) + above_m;
}

static struct perch_wish wish_of(int bird)
{
    return (struct perch_wish){bird % 4 == 0, (float)(bird % 10) / 9, {3, 40}};
}

static float distance_m(const float place[3])
{
    return hypotf(hypotf(place[0], place[1]), place[2]);
}

static bool is_in_a_tree(const struct hop *hop, const float place[3])
{
    struct tree tree;
    return surroundings_tree(hop, place[0], place[2], 0.01f, &tree) && place[1] > tree.foot[1] &&
           place[1] <= tree.foot[1] + tree.height_m + 1e-3f;
}

static void birds_sit_all_round_within_reach_and_some_overhead(void **state)
{
    struct world *world = *state;
    int kinds[PERCH_AIR + 1] = {0};
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        make_world(world, seed, seed % 2 ? 1.7f : 15);
        unsigned quarters = 0;
        for (int bird = 0; bird < BIRDS; bird++) {
            const struct perch_wish wish = wish_of(bird);
            struct perch perch = {0};
            const struct source source = perch_settle(&perch, &wish, &world->hop, &world->random);
            const float *place = source.place, away_m = distance_m(place);
            if (away_m < 2.99f || away_m > 40.1f || (wish.overhead && place[1] < 0.7f * away_m) ||
                place[1] < surroundings_ground_m(&world->hop, place[0], place[2]) ||
                (perch.kind == PERCH_TREE && !is_in_a_tree(&world->hop, place)) ||
                source.grounded == (perch.kind == PERCH_AIR))
                fail_msg("seed %u, bird %d: %g %g %g", seed, bird, place[0], place[1], place[2]);
            kinds[perch.kind]++;
            quarters |= 1U << ((place[0] > 0) + 2 * (place[2] > 0));
        }
        assert_int_equal(quarters, 15);
    }
    assert_true(kinds[PERCH_TREE] > SEEDS * BIRDS / 3);
    assert_true(kinds[PERCH_GROUND] > SEEDS * BIRDS / 20);
}

static void a_perch_stays_in_the_world_until_it_is_left_behind(void **state)
{
    struct world *world = *state;
    int kept = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        make_world(world, seed, 10);
        const struct perch_wish wish = wish_of(1 + (int)seed % 3);
        struct perch perch = {0};
        const struct source first = perch_settle(&perch, &wish, &world->hop, &world->random);
        if (!first.grounded || distance_m(first.place) < 5 || distance_m(first.place) > 38)
            continue;
        kept++;
        world->hop.camera.x_m += 1;
        const struct source second = perch_settle(&perch, &wish, &world->hop, &world->random);
        assert_float_equal(second.place[0], first.place[0] - 1, 1e-3);
        assert_float_equal(second.place[1], first.place[1], 1e-2);

        world->hop.camera.z_m += 100;
        world->hop.camera.y_m += surroundings_ground_m(&world->hop, 0, 0) + 10;
        const struct source third = perch_settle(&perch, &wish, &world->hop, &world->random);
        assert_true(distance_m(third.place) < 40.1f);
    }
    assert_true(kept > SEEDS / 2);
}

static void a_bird_on_the_wing_lands_when_it_can(void **state)
{
    struct world *world = *state;
    make_world(world, 0, 1000);
    const struct perch_wish wish = wish_of(1);
    struct perch perch = {0};
    assert_false(perch_settle(&perch, &wish, &world->hop, &world->random).grounded);
    make_world(world, 0, 10);
    assert_true(perch_settle(&perch, &wish, &world->hop, &world->random).grounded);
}

static int make_room(void **state)
{
    *state = test_calloc(1, sizeof(struct world));
    return 0;
}

static int free_room(void **state)
{
    test_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(birds_sit_all_round_within_reach_and_some_overhead),
        cmocka_unit_test(a_perch_stays_in_the_world_until_it_is_left_behind),
        cmocka_unit_test(a_bird_on_the_wing_lands_when_it_can),
    };
    return cmocka_run_group_tests(tests, make_room, free_room);
}
