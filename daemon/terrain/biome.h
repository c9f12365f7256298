/* Biomes: what covers the ground, and which lies where. */
#pragma once

#include "schema/flora.h"
#include "schema/settings.h"
#include "terrain/noise.h"

enum biome_colour { COLOUR_GROUND, COLOUR_GROUND_2, COLOUR_CLIFF, COLOUR_FOLIAGE, BIOME_COLOURS };

struct biome {
    char name[NAME_SIZE];
    float colours[BIOME_COLOURS][3]; /* sRGB */
    struct range heights;            /* from 0 at the sea to 1 at the peak */
    float weight, density;
    float flora[PLANT_KIND_COUNT]; /* weights */
};

struct biomes {
    int count;                     /* at least 1 */
    struct biome list[BIOMES_MAX]; /* in order of name */
    struct octave patches, fringes[2];
    float sea_level;
};

/* Takes the config's biomes, or the built-in ones if it has none. They must start zeroed. */
void biomes_init(struct biomes *biomes, const struct settings *settings, float sea_level);

/* The index of the biome at each place, given the ground's height there. */
void biomes_find(const struct biomes *biomes, const struct places *places, const float *heights,
                 uint8_t *found);
