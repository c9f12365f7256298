/* The camera, and what lies round it, over many worlds. */
#include "engine/surroundings.h"
#include "support/camera_rig.h"
#include "support/worlds.h"
#include "terrain/chunk.h"
#include "terrain/facet.h"

enum { SEEDS = 40 };

static struct chunk chunk;

static float setting(const struct camera_rig *rig, int slot)
{
    return rig->settings.numbers[slot];
}

/* Metres from the mesh, or the sea, up to the camera. */
static double clearance_m(struct camera_rig *rig)
{
    const struct camera_pose *camera = &rig->hop.camera;
    const double x = camera->x_m / setting(rig, PARAM_TERRAIN_SIZE);
    const double z = camera->z_m / setting(rig, PARAM_TERRAIN_SIZE);
    points_scatter(&chunk.points, camera->land, (int)floor(x), (int)floor(z));
    const struct facet facet = facet_find(camera->land, &chunk.points, x - floor(x), z - floor(z));
    float y;
    facet_height(&facet, x - floor(x), z - floor(z), &y);
    return camera->y_m - fmaxf(y, camera->land->ground.sea_level) *
                             setting(rig, PARAM_TERRAIN_PEAK) * rig->hop.relief.height;
}

static void no_setting_puts_the_camera_under_the_ground(void **state)
{
    (void)state;
    for (int seed = 0; seed < 4 * SEEDS; seed++) {
        struct camera_rig *rig = camera_rig_new(seed, TERRAIN_SHAPE_FLIGHT);
        struct random random = random_stream(seed, "camera test");
        world_random(&rig->settings, seed);
        for (int move = 0; move < 12; move++) {
            world_vary(&rig->settings, "/camera/", &random);
            camera_rig_set(rig, PARAM_TERRAIN_SPEED, 100);
            rig->hop.relief.height = move % 2 ? 1 : random_unit(&random);
            camera_rig_step(rig, 97);
            const bool flying = setting(rig, PARAM_TERRAIN_SHAPE) == TERRAIN_SHAPE_FLIGHT;
            const float least =
                setting(rig, flying ? PARAM_CAMERA_ALTITUDE : PARAM_CAMERA_EYE_HEIGHT);
            assert_for_seed(seed, clearance_m(rig) > least - 0.01);
            camera_rig_stream(rig);
            for (int i = 0; i < EVENT_NUMBERS_MAX; i++)
                assert_for_seed(seed, rig->profile.numbers[i] >= 0 && rig->profile.numbers[i] <= 1);
        }
        camera_rig_free(rig);
    }
}

static void the_default_flight_is_low_and_among_trees(void **state)
{
    (void)state;
    int with_a_tree = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        struct camera_rig *rig = camera_rig_new(seed, TERRAIN_SHAPE_FLIGHT);
        camera_rig_set(rig, PARAM_TERRAIN_SPEED, 100);
        for (int second = 0; second < 20; second++) {
            struct tree tree;
            rig->hop.relief.height = (float)(second % 2);
            camera_rig_step(rig, HOPS_PER_SECOND);
            assert_for_seed(seed, clearance_m(rig) > 10 && clearance_m(rig) < 30);
            assert_for_seed(seed, !surroundings_tree(&rig->hop, 0, 0, 5, &tree));
            with_a_tree += surroundings_tree(&rig->hop, 0, 0, 40, &tree);
        }
        camera_rig_free(rig);
    }
    assert_true(with_a_tree > 0.85 * 20 * SEEDS);
}

static void the_camera_does_not_bob_with_the_pulse(void **state)
{
    (void)state;
    for (int shape = TERRAIN_SHAPE_FLIGHT; shape <= TERRAIN_SHAPE_ISLAND; shape++) {
        struct camera_rig *rig = camera_rig_new(3, shape);
        camera_rig_step(rig, 1);
        const double first_m = rig->hop.camera.y_m;
        for (int hop_index = 0; hop_index < 30 * HOPS_PER_SECOND; hop_index++) {
            const int slowest_beat = 3 * HOPS_PER_SECOND;
            rig->hop.relief.height = 0.6f + 0.4f * expf((float)(hop_index % slowest_beat) / -30);
            camera_rig_step(rig, 1);
            assert_float_equal(rig->hop.camera.y_m, first_m, 1e-3);
        }
        camera_rig_free(rig);
    }
}

static void the_listener_starts_on_land_and_sinks_with_it(void **state)
{
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        struct camera_rig *rig = camera_rig_new(seed, TERRAIN_SHAPE_ISLAND);
        const float sea_m =
            rig->hop.camera.land->ground.sea_level * setting(rig, PARAM_TERRAIN_PEAK);
        camera_rig_step(rig, 1);
        assert_for_seed(seed, rig->hop.camera.y_m > sea_m + 10);
        assert_for_seed(seed, fabs(clearance_m(rig) - 1.7) < 1e-3);
        rig->hop.relief.height = 0.3f;
        camera_rig_step(rig, 18 * HOPS_PER_SECOND);
        assert_for_seed(seed, fabs(clearance_m(rig) - 1.7) < 1e-2);
        camera_rig_free(rig);
    }
}

static void the_flight_wraps_before_the_edge_of_the_world(void **state)
{
    (void)state;
    struct camera_rig *rig = camera_rig_new(1, TERRAIN_SHAPE_FLIGHT);
    struct archive *archive = archive_new();
    archive_begin(archive, "camera");
    for (int field = 0; field < 5; field++)
        archive_put_number(archive, 1e300);
    camera_part.load(rig->camera, &rig->hop, archive, &rig->outbox);
    camera_rig_stream(rig);
    assert_in_range(rig->position.numbers[1], CHUNK_INDEX_MAX - 100, CHUNK_INDEX_MAX - 10);
    camera_rig_step(rig, 1);
    const struct camera_pose before = rig->hop.camera;
    camera_rig_step(rig, HOPS_PER_SECOND);
    camera_rig_stream(rig);
    assert_in_range(-rig->position.numbers[1], CHUNK_INDEX_MAX - 100, CHUNK_INDEX_MAX - 10);
    const struct camera_pose *after = &rig->hop.camera;
    assert_true(fabs(hypot(after->x_m - before.x_m, after->z_m - before.z_m) - 8) < 0.02);
    archive_free(archive);
    camera_rig_free(rig);
}

/* The nearest tree to a place in metres from the camera, by way of whole chunks. */
static double nearest_listed_tree_m(const struct camera_rig *rig, double x_m, double z_m)
{
    const struct camera_pose *camera = &rig->hop.camera;
    const double size_m = setting(rig, PARAM_TERRAIN_SIZE);
    const double x = (camera->x_m + x_m) / size_m, z = (camera->z_m + z_m) / size_m;
    double least = INFINITY;
    for (int i = 0; i < 4; i++) {
        const int column = (int)floor(x - 0.5) + i % 2, row = (int)floor(z - 0.5) + i / 2;
        struct error error;
        assert_true(chunk_build(&chunk, camera->land, column, row, &error));
        for (const struct plant *plant = chunk.plants; plant < chunk.plants + chunk.plot_count;
             plant++)
            if (plant->present && plant_rows[plant->kind].is_tree)
                least = fmin(least, hypot(column + plant->x - x, row + plant->z - z) * size_m);
    }
    return least;
}

static void the_nearest_tree_is_one_that_chunks_list(void **state)
{
    (void)state;
    int found = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        struct camera_rig *rig = camera_rig_new(seed, seed % 2);
        camera_rig_set(rig, PARAM_TERRAIN_POINTS, 64);
        const float x_m = (float)(seed * 37 % 200 - 100), z_m = (float)(seed * 53 % 300),
                    reach_m = 60;
        const double listed_m = nearest_listed_tree_m(rig, x_m, z_m);
        struct tree tree;
        const bool has_tree = surroundings_tree(&rig->hop, x_m, z_m, reach_m, &tree);
        assert_for_seed(seed, has_tree == (listed_m <= reach_m));
        if (has_tree) {
            const float ground_m = surroundings_ground_m(&rig->hop, tree.foot[0], tree.foot[2]);
            assert_for_seed(seed,
                            fabs(hypotf(tree.foot[0] - x_m, tree.foot[2] - z_m) - listed_m) < 1e-3);
            assert_for_seed(seed, fabsf(tree.foot[1] - ground_m) < 0.01f && tree.height_m >= 4);
        }
        found += has_tree;
        camera_rig_free(rig);
    }
    assert_true(found > SEEDS / 2);
}

static bool is_land(const struct ground *ground, double x, double z)
{
    return ground_height(ground, x, z) > ground->sea_level;
}

static void the_coast_is_at_sea_level_and_near(void **state)
{
    (void)state;
    int passed_over = 0;
    for (int seed = 0; seed < 2 * SEEDS; seed++) {
        struct camera_rig *rig = camera_rig_new(seed, TERRAIN_SHAPE_ISLAND);
        struct random random = random_stream(seed, "coast test");
        camera_rig_set(rig, PARAM_CAMERA_X, random_bell(&random, -2, 2));
        camera_rig_set(rig, PARAM_CAMERA_Z, random_bell(&random, -2, 2));
        const struct camera_pose *camera = &rig->hop.camera;
        const struct ground *ground = &camera->land->ground;
        const double size_m = setting(rig, PARAM_TERRAIN_SIZE),
                     peak_m = setting(rig, PARAM_TERRAIN_PEAK);
        const double x = camera->x_m / size_m, z = camera->z_m / size_m;
        float place[3];
        assert_true(surroundings_coast(&rig->hop, place));
        const float height = ground_height(ground, x + place[0] / size_m, z + place[2] / size_m);
        assert_for_seed(seed, fabsf(height - ground->sea_level) * peak_m < 0.2);
        assert_for_seed(seed, fabs(camera->y_m + place[1] - ground->sea_level * peak_m) < 1e-3);

        const double nearer = 0.9 * hypotf(place[0], place[2]) / size_m;
        int beyond = 0;
        for (int degrees = 0; degrees < 360; degrees++) {
            const double angle = degrees * M_PI / 180;
            beyond += is_land(ground, x + nearer * cos(angle), z + nearer * sin(angle)) !=
                      is_land(ground, x, z);
        }
        passed_over += beyond > 10;
        camera_rig_set(rig, PARAM_TERRAIN_SHAPE, TERRAIN_SHAPE_FLIGHT);
        assert_false(surroundings_coast(&rig->hop, place));
        camera_rig_free(rig);
    }
    /* The search may step over a narrow creek or spit. */
    assert_in_range(passed_over, 0, 3);
}

static void every_island_is_high_land_in_open_water(void **state)
{
    static struct settings settings;
    (void)state;
    for (int seed = 0; seed < 4 * SEEDS; seed++) {
        struct land land;
        world_random(&settings, seed);
        settings.numbers[PARAM_TERRAIN_SHAPE] = TERRAIN_SHAPE_ISLAND;
        land_init(&land, &settings);
        const double radius = land.ground.radius;
        assert_for_seed(seed, ground_height(&land.ground, 0, 0) > 0.5f);
        assert_for_seed(seed, is_land(&land.ground, radius * settings.numbers[PARAM_CAMERA_X],
                                      radius * settings.numbers[PARAM_CAMERA_Z]));
        for (int degrees = 0; degrees < 360; degrees += 5) {
            const double angle = degrees * M_PI / 180;
            assert_for_seed(
                seed, !is_land(&land.ground, 2 * radius * cos(angle), 2 * radius * sin(angle)));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_setting_puts_the_camera_under_the_ground),
        cmocka_unit_test(the_default_flight_is_low_and_among_trees),
        cmocka_unit_test(the_camera_does_not_bob_with_the_pulse),
        cmocka_unit_test(the_listener_starts_on_land_and_sinks_with_it),
        cmocka_unit_test(the_flight_wraps_before_the_edge_of_the_world),
        cmocka_unit_test(the_nearest_tree_is_one_that_chunks_list),
        cmocka_unit_test(the_coast_is_at_sea_level_and_near),
        cmocka_unit_test(every_island_is_high_land_in_open_water),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
