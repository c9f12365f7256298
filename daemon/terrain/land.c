#include "terrain/land.h"

#include <math.h>
#include <string.h>

void land_init(struct land *land, const struct settings *settings)
{
    memset(land, 0, sizeof *land);
    ground_init(&land->ground, settings);
    biomes_init(&land->biomes, settings, land->ground.sea_level);
    land->vertices = random_stream(settings_seed(settings, PARAM_SEED_TERRAIN), "terrain vertices");
    land->plants = random_stream(settings_seed(settings, PARAM_SEED_BIOMES), "plants");
    land->scatter = settings_integer(settings, PARAM_TERRAIN_SCATTER);
    land->points = settings_integer(settings, PARAM_TERRAIN_POINTS);
    land->plots = (int)lroundf(sqrtf(settings_number(settings, PARAM_TERRAIN_PLANTS)));
}

bool land_same(const struct land *a, const struct land *b)
{
    /* land_init zeroes the padding and whatever the shape does not use. */
    return memcmp((const unsigned char *)a, (const unsigned char *)b, sizeof *a) == 0;
}
