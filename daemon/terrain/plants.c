#include "terrain/plants.h"

#include "base/numbers.h"

enum { SEARCH_RINGS_MAX = 16 };

/* A plant keeps this share of a plot from each side of it, and this height above the sea. */
#define PLOT_MARGIN 0.1f
#define SHORE_MARGIN 0.006f
/* The most that a plant differs from its kind's height, as a share of that. */
#define HEIGHT_SPREAD 0.5f

/* The kind on which `share`, in [0, 1), falls when the weights lie end to end; -1 if all are 0. */
static int choose_kind(const float weights[PLANT_KIND_COUNT], float share)
{
    float ends[PLANT_KIND_COUNT], total = 0;
    for (int kind = 0; kind < PLANT_KIND_COUNT; kind++) {
        total += weights[kind];
        ends[kind] = total;
    }
    int choice = 0;
    for (int kind = 0; kind < PLANT_KIND_COUNT; kind++)
        if (ends[kind] <= share * total && ends[kind] < total)
            choice++;
    return total > 0 ? choice : -1;
}

static void choose_plant(const struct land *land, struct random *random, struct plant *plant)
{
    const struct biome *biome = &land->biomes.list[plant->biome];
    const float sea_level = land->ground.sea_level;
    if (random_unit(random) >= biome->density || plant->y < sea_level + SHORE_MARGIN)
        return;
    const int kind = choose_kind(biome->flora, random_unit(random));
    if (kind < 0 ||
        (plant_rows[kind].is_tree && ground_is_clearing(&land->ground, plant->x, plant->z)))
        return;
    plant->present = true;
    plant->kind = kind;
    plant->height_m =
        plant_rows[kind].height_m * random_bell(random, 1 - HEIGHT_SPREAD, 1 + HEIGHT_SPREAD);
}

void plants_grow(const struct land *land, const struct plot *plots, int count, struct plant *plants)
{
    const double side = 1.0 / land->plots;
    struct random randoms[PLACES_MAX];
    struct places places;
    places.count = count;
    for (int i = 0; i < count; i++) {
        randoms[i] = land_branch(&land->plants, plots[i].column, plots[i].row);
        const double x = random_between(&randoms[i], PLOT_MARGIN, 1 - PLOT_MARGIN);
        const double z = random_between(&randoms[i], PLOT_MARGIN, 1 - PLOT_MARGIN);
        places.x[i] = (plots[i].column + x) * side;
        places.z[i] = (plots[i].row + z) * side;
    }
    float heights[PLACES_MAX];
    uint8_t biomes[PLACES_MAX];
    ground_heights(&land->ground, &places, heights);
    biomes_find(&land->biomes, &places, heights, biomes);
    for (int i = 0; i < count; i++) {
        plants[i] =
            (struct plant){.biome = biomes[i], .x = places.x[i], .y = heights[i], .z = places.z[i]};
        choose_plant(land, &randoms[i], &plants[i]);
    }
}

struct search {
    double x, z;
    double square; /* of the distance to beat */
    struct plant tree;
    int count;
    struct plot waiting[PLACES_MAX];
};

static void search_waiting(struct search *search, const struct land *land)
{
    struct plant plants[PLACES_MAX];
    plants_grow(land, search->waiting, search->count, plants);
    for (int i = 0; i < search->count; i++) {
        const struct plant *plant = &plants[i];
        const double x = plant->x - search->x, z = plant->z - search->z, square = x * x + z * z;
        if (plant->present && plant_rows[plant->kind].is_tree && square <= search->square) {
            search->square = square;
            search->tree = *plant;
        }
    }
    search->count = 0;
}

static void search_ring(struct search *search, const struct land *land, struct plot centre,
                        int ring)
{
    for (int row = -ring; row <= ring; row++) {
        const int step = row == -ring || row == ring ? 1 : 2 * ring;
        for (int column = -ring; column <= ring; column += step) {
            if (search->count == PLACES_MAX)
                search_waiting(search, land);
            search->waiting[search->count++] =
                (struct plot){centre.column + column, centre.row + row};
        }
    }
    search_waiting(search, land);
}

bool plants_nearest_tree(const struct land *land, double x, double z, double reach,
                         struct plant *tree)
{
    if (land->plots == 0 || !(fabs(x) <= CHUNK_INDEX_MAX && fabs(z) <= CHUNK_INDEX_MAX))
        return false;
    const double side = 1.0 / land->plots;
    const struct plot centre = {(int)floor(x * land->plots), (int)floor(z * land->plots)};
    reach = CLAMP(reach, 0, SEARCH_RINGS_MAX * side);
    struct search search = {.x = x, .z = z, .square = reach * reach};
    /* Every plot of a ring is at least one side less than the ring's number away. */
    for (int ring = 0; ring <= SEARCH_RINGS_MAX && (ring - 1) * side < sqrt(search.square); ring++)
        search_ring(&search, land, centre, ring);
    if (search.tree.present)
        *tree = search.tree;
    return search.tree.present;
}
