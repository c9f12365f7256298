/* Chunks of many seeds, with every setting drawn from its whole range. */
#include "support/worlds.h"
#include "terrain/chunk.h"
#include "terrain/facet.h"
#include "terrain/survey.h"

enum { SEEDS = 48, PREFIX_BYTES_MAX = 64 };

static struct settings settings;
static struct chunk chunk, neighbour;

static struct land land_of(int seed)
{
    struct land land;
    world_random(&settings, seed);
    /* The densest chunks are slow, so only some seeds keep theirs. */
    if (seed % 4)
        settings.numbers[PARAM_TERRAIN_POINTS] = (float)(64 + 9 * seed);
    land_init(&land, &settings);
    return land;
}

/* On the island, by the valley, or at an edge of the world. */
static int place_of(int seed)
{
    const int places[] = {0, -1, CHUNK_INDEX_MAX - 1, -CHUNK_INDEX_MAX, 1};
    return places[seed % COUNT_OF(places)];
}

static void build(struct chunk *made, const struct land *land, int column, int row)
{
    struct error error;
    if (!chunk_build(made, land, column, row, &error))
        fail_msg("%s", error.text);
}

static bool on_border(int vertex)
{
    const float x = chunk.points.x[vertex], z = chunk.points.z[vertex];
    return x == 0 || x == 1 || z == 0 || z == 1;
}

static bool circle_is_empty(const uint16_t *corners)
{
    for (int point = 0; point < chunk.points.count; point++) {
        double x[3], z[3], inside = 0;
        for (int i = 0; i < 3; i++) {
            x[i] = (double)chunk.points.x[corners[i]] - chunk.points.x[point];
            z[i] = (double)chunk.points.z[corners[i]] - chunk.points.z[point];
        }
        for (int i = 0; i < 3; i++)
            inside += (x[i] * x[i] + z[i] * z[i]) *
                      (x[(i + 1) % 3] * z[(i + 2) % 3] - z[(i + 1) % 3] * x[(i + 2) % 3]);
        if (inside > 1e-15)
            return false;
    }
    return true;
}

static double area_of(const uint16_t *corners)
{
    const float *x = chunk.points.x, *z = chunk.points.z;
    const int a = corners[0], b = corners[1], c = corners[2];
    return (((double)x[b] - x[a]) * ((double)z[c] - z[a]) -
            ((double)z[b] - z[a]) * ((double)x[c] - x[a])) /
           2;
}

static void triangles_are_delaunay_and_tile_the_square(void **state)
{
    (void)state;
    for (int seed = 0; seed < 2 * SEEDS; seed++) {
        const struct land land = land_of(seed);
        build(&chunk, &land, place_of(seed), place_of(seed / 5));
        assert_for_seed(seed, chunk.points.count == land.points);
        int border = 0;
        for (int i = 0; i < chunk.points.count; i++) {
            border += on_border(i);
            assert_for_seed(seed, chunk.y[i] >= 0 && chunk.y[i] <= 1);
            assert_for_seed(seed, chunk.cover[i] < land.biomes.count);
        }
        /* Euler's formula holds only if every vertex is used. */
        assert_for_seed(seed, chunk.triangles.count == 2 * land.points - 2 - border);
        double area = 0;
        for (int i = 0; i < chunk.triangles.count; i++) {
            const uint16_t *corners = chunk.triangles.corners[i];
            assert_for_seed(seed, area_of(corners) > 0);
            assert_for_seed(seed, i % (1 + land.points / 256) || circle_is_empty(corners));
            area += area_of(corners);
        }
        assert_for_seed(seed, fabs(area - 1) < 1e-9);
    }
}

/* The chunk's far border and the neighbour's near one hold the same vertices, bit for bit. */
static void assert_border_shared(int seed, bool along_x)
{
    const struct points *ours = &chunk.points, *theirs = &neighbour.points;
    const float *our_side = along_x ? ours->z : ours->x, *our_place = along_x ? ours->x : ours->z;
    const float *their_side = along_x ? theirs->z : theirs->x;
    const float *their_place = along_x ? theirs->x : theirs->z;
    int our_count = 0, their_count = 0, shared = 0;
    for (int i = 0; i < ours->count; i++) {
        our_count += our_side[i] == 1;
        their_count += their_side[i] == 0;
        for (int j = 0; our_side[i] == 1 && j < theirs->count; j++)
            shared += their_side[j] == 0 && their_place[j] == our_place[i] &&
                      neighbour.y[j] == chunk.y[i] && neighbour.cover[j] == chunk.cover[i];
    }
    assert_for_seed(seed, shared >= 8 && shared == our_count && shared == their_count);
}

static void borders_agree(void **state)
{
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        const struct land land = land_of(seed);
        const int column = place_of(seed), row = place_of(seed / 5);
        build(&chunk, &land, column, row);
        build(&neighbour, &land, column + 1, row);
        assert_border_shared(seed, false);
        build(&neighbour, &land, column, row + 1);
        assert_border_shared(seed, true);
    }
}

static void poisson_points_keep_their_distance(void **state)
{
    (void)state;
    for (int seed = 0; seed < SEEDS; seed++) {
        struct land land = land_of(seed);
        const struct points *points = &chunk.points;
        land.scatter = TERRAIN_SCATTER_POISSON;
        points_scatter(&chunk.points, &land, seed, -seed);
        float least = 1;
        for (int i = 0; i < points->count; i += 1 + points->count / 512)
            for (int j = 0; j < i; j++)
                least =
                    fminf(least, hypotf(points->x[i] - points->x[j], points->z[i] - points->z[j]));
        assert_for_seed(seed, least > 0.55f * points_spacing(&land));
    }
}

/* Plants are seated on qhull's triangles, and facet_find does without them: each checks the other.
 */
static void plants_and_single_facets_lie_on_the_mesh(void **state)
{
    (void)state;
    int plants = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        const struct land land = land_of(seed);
        build(&chunk, &land, place_of(seed), place_of(seed / 5));
        float y;
        for (int i = 0; i < chunk.plot_count; i += 1 + chunk.plot_count / 200) {
            const struct plant *plant = &chunk.plants[i];
            const struct facet facet = facet_find(&land, &chunk.points, plant->x, plant->z);
            assert_for_seed(seed, facet_height(&facet, plant->x, plant->z, &y));
            assert_for_seed(seed, !plant->present || fabsf(y - plant->y) < 1e-6f);
            plants += plant->present;
        }
        /* On a corner, a border or any other vertex, several triangles tie. */
        for (int i = 0; i < 64; i++) {
            const double x = chunk.points.x[i], z = chunk.points.z[i];
            const struct facet facet = facet_find(&land, &chunk.points, x, z);
            assert_for_seed(seed, facet_height(&facet, x, z, &y) && fabsf(y - chunk.y[i]) < 1e-6f);
        }
    }
    assert_true(plants > 500);
}

static void measure(void *context, const struct message *message)
{
    size_t *longest = context;
    *longest = MAX(*longest, message_bytes(message));
}

static void the_longest_messages_fit_a_datagram(void **state)
{
    (void)state;
    static struct survey survey;
    struct error error;
    size_t longest = 0;
    world_default(&settings, 1, TERRAIN_SHAPE_FLIGHT);
    memset(settings.names[SCOPE_BIOME][0], 'a', NAME_SIZE - 1);
    settings.config_texts[PARAM_BIOME_FLORA] = "broadleaf";
    land_init(&survey.land, &settings);
    const struct command commands[] = {
        {.id = COMMAND_MESH_GET},
        {.id = COMMAND_MESH_GET_GRID,
         .given = 3,
         .numbers = {0, 0, command_rows[COMMAND_MESH_GET_GRID].arguments[2].max}},
    };
    for (int i = 0; i < COUNT_OF(commands); i++)
        assert_true(survey_answer(&survey, &commands[i], measure, &longest, &error));
    assert_in_range(longest, 1000, DATAGRAM_BYTES_MAX - PREFIX_BYTES_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_are_delaunay_and_tile_the_square),
        cmocka_unit_test(borders_agree),
        cmocka_unit_test(poisson_points_keep_their_distance),
        cmocka_unit_test(plants_and_single_facets_lie_on_the_mesh),
        cmocka_unit_test(the_longest_messages_fit_a_datagram),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
