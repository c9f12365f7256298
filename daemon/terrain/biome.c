#include "terrain/biome.h"

#include <string.h>

#include "base/numbers.h"
#include "schema/text_forms.h"

/* Above this height, the limits of biomes wander as tree and snow lines do. */
#define STEADY_HEIGHT 0.05f

// clang-format off
#define HEX(rgb) {((rgb) >> 16) / 255.0f, ((rgb) >> 8 & 255) / 255.0f, ((rgb) & 255) / 255.0f}

static const struct biome built_in[] = {
    {"alp", {HEX(0x8fa05a), HEX(0xa6a868), HEX(0x857f78), HEX(0x3d6647)}, {0.36f, 0.56f}, 1, 0.14f,
     {[PLANT_CONIFER] = 2, [PLANT_SNAG] = 0.3f, [PLANT_BUSH] = 2, [PLANT_ROCK] = 3}},
    {"beach", {HEX(0xe3d3a0), HEX(0xd8c48e), HEX(0xa89878), HEX(0x5c9c48)}, {0, 0.02f}, 1, 0.1f,
     {[PLANT_PALM] = 3, [PLANT_GRASS] = 2, [PLANT_ROCK] = 1}},
    {"birchwood", {HEX(0x86a24c), HEX(0x9cab52), HEX(0x81786a), HEX(0xc9b040)}, {0.02f, 0.24f}, 1, 0.6f,
     {[PLANT_BIRCH] = 6, [PLANT_BUSH] = 2, [PLANT_FLOWER] = 1}},
    {"crag", {HEX(0x938e88), HEX(0xa39d94), HEX(0x77736f), HEX(0x6b7a55)}, {0.56f, 0.68f}, 1, 0.05f,
     {[PLANT_ROCK] = 1}},
    {"forest", {HEX(0x55863f), HEX(0x649345), HEX(0x776c5c), HEX(0x44853c)}, {0.02f, 0.24f}, 2, 0.8f,
     {[PLANT_CONIFER] = 1, [PLANT_BROADLEAF] = 7, [PLANT_BUSH] = 2}},
    {"meadow", {HEX(0x84b254), HEX(0x9cc05e), HEX(0x877d6a), HEX(0x5c9c44)}, {0.02f, 0.36f}, 2.5f, 0.4f,
     {[PLANT_BROADLEAF] = 1.5f, [PLANT_BUSH] = 2, [PLANT_GRASS] = 3, [PLANT_FLOWER] = 3,
      [PLANT_ROCK] = 0.5f}},
    {"pinewood", {HEX(0x4a7446), HEX(0x58804a), HEX(0x736e66), HEX(0x2c5c40)}, {0.08f, 0.42f}, 3, 0.8f,
     {[PLANT_CONIFER] = 12, [PLANT_SNAG] = 0.4f, [PLANT_ROCK] = 1}},
    {"snow", {HEX(0xf5f7fa), HEX(0xe6ecf4), HEX(0xb9bec8), HEX(0xdfe8ea)}, {0.68f, 1}, 1, 0, {0}},
};
// clang-format on

/* Returns how many colours the slot holds. Empty text stands for the default. */
static int read_colours(const struct settings *settings, int slot, float (*colours)[3], int most)
{
    const int count = colours_parse(settings_text(settings, slot), colours, most);
    return count > 0 ? count : colours_parse(parameter_of_slot(slot)->initial_text, colours, most);
}

static void read_biome(struct biome *biome, const struct settings *settings, int member)
{
    const char *name = settings->names[SCOPE_BIOME][member];
    memcpy(biome->name, name, strnlen(name, NAME_SIZE - 1));
    if (read_colours(settings, PARAM_BIOME_GROUND + member, &biome->colours[COLOUR_GROUND], 2) == 1)
        memcpy(biome->colours[COLOUR_GROUND_2], biome->colours[COLOUR_GROUND], sizeof(float[3]));
    read_colours(settings, PARAM_BIOME_CLIFF + member, &biome->colours[COLOUR_CLIFF], 1);
    read_colours(settings, PARAM_BIOME_FOLIAGE + member, &biome->colours[COLOUR_FOLIAGE], 1);
    biome->heights =
        settings_range(settings, PARAM_BIOME_HEIGHT_MIN + member, PARAM_BIOME_HEIGHT_MAX + member);
    biome->weight = settings_number(settings, PARAM_BIOME_WEIGHT + member);
    biome->density = settings_number(settings, PARAM_BIOME_DENSITY + member);
    struct error already_checked;
    flora_parse(settings_text(settings, PARAM_BIOME_FLORA + member), biome->flora,
                &already_checked);
}

/* Member indices depend on the history of reloads; the order of names does not. */
static int rank_by_name(const struct settings *settings, int member)
{
    const char(*names)[NAME_SIZE] = settings->names[SCOPE_BIOME];
    int rank = 0;
    for (int other = 0; other < BIOMES_MAX; other++)
        if (*names[other] && strcmp(names[other], names[member]) < 0)
            rank++;
    return rank;
}

void biomes_init(struct biomes *biomes, const struct settings *settings, float sea_level)
{
    for (int member = 0; member < BIOMES_MAX; member++) {
        if (!settings_has(settings, SCOPE_BIOME, member))
            continue;
        read_biome(&biomes->list[rank_by_name(settings, member)], settings, member);
        biomes->count++;
    }
    if (biomes->count == 0) {
        biomes->count = COUNT_OF(built_in);
        memcpy(biomes->list, built_in, sizeof built_in);
    }
    const float scale = settings_number(settings, PARAM_TERRAIN_BIOME_SCALE);
    struct random random = random_stream(settings_seed(settings, PARAM_SEED_BIOMES), "biomes");
    biomes->patches = octave_draw(&random, 1.0 / scale, 1);
    biomes->fringes[0] = octave_draw(&random, 3.0 / scale, 0.6f * scale);
    biomes->fringes[1] = octave_draw(&random, 3.0 / scale, 0.6f * scale);
    biomes->sea_level = sea_level;
}

/* For a height that no biome claims. One with no weight is the last resort. */
static int nearest_in_height(const struct biomes *biomes, float height)
{
    int nearest = 0;
    float least = INFINITY;
    for (int i = 0; i < biomes->count; i++) {
        const struct biome *biome = &biomes->list[i];
        const float gap = MAX(biome->heights.low - height, height - biome->heights.high);
        if (biome->weight > 0 && gap < least) {
            least = gap;
            nearest = i;
        }
    }
    return nearest;
}

static inline float weight_at(const struct biome *biome, float height)
{
    const float weight = biome->weight;
    const bool claimed = (height >= biome->heights.low) & (height <= biome->heights.high);
    return claimed ? weight : 0;
}

/* A weighted choice among the biomes that claim each height, made for all places side by side. */
static void choose(const struct biomes *biomes, int count, const float *heights,
                   const float *shares, uint8_t *found)
{
    float totals[PLACES_MAX] = {0}, passed[PLACES_MAX] = {0};
    int choices[PLACES_MAX] = {0};
    const struct biome *const end = biomes->list + biomes->count;
    for (const struct biome *biome = biomes->list; biome < end; biome++)
        for (int i = 0; i < count; i++)
            totals[i] += weight_at(biome, heights[i]);
    for (const struct biome *biome = biomes->list; biome < end; biome++) {
        for (int i = 0; i < count; i++) {
            passed[i] += weight_at(biome, heights[i]);
            /* Counted without a branch, so that the loop vectorises. */
            choices[i] += (passed[i] <= shares[i] * totals[i]) & (passed[i] < totals[i]);
        }
    }
    for (int i = 0; i < count; i++)
        found[i] = totals[i] > 0 ? choices[i] : nearest_in_height(biomes, heights[i]);
}

void biomes_find(const struct biomes *biomes, const struct places *places, const float *heights,
                 uint8_t *found)
{
    float fringe_x[PLACES_MAX], fringe_z[PLACES_MAX];
    struct cells patches;
    struct places frayed;
    noise_perlin(&biomes->fringes[0], 1, places, fringe_x);
    noise_perlin(&biomes->fringes[1], 1, places, fringe_z);
    frayed.count = places->count;
    for (int i = 0; i < places->count; i++) {
        frayed.x[i] = places->x[i] + fringe_x[i];
        frayed.z[i] = places->z[i] + fringe_z[i];
    }
    noise_cellular(&biomes->patches, &frayed, &patches);

    float levels[PLACES_MAX], shares[PLACES_MAX];
    for (int i = 0; i < places->count; i++) {
        const float level = MAX(heights[i] - biomes->sea_level, 0) / (1 - biomes->sea_level);
        const float leeway = MAX(level - STEADY_HEIGHT, 0) * (1 - level);
        levels[i] = level + leeway * fringe_x[i] / biomes->fringes[0].weight;
        shares[i] = random_unit(&(struct random){patches.site[i]});
    }
    choose(biomes, places->count, levels, shares, found);
}
