/* Lands for tests: the default one, and ones with every setting drawn at random. */
#pragma once

#include <string.h>

#include "base/numbers.h"
#include "support/unit.h"
#include "terrain/land.h"

#define assert_for_seed(seed, condition)               \
    do {                                               \
        if (!(condition))                              \
            fail_msg("seed %d: %s", seed, #condition); \
    } while (0)

static inline void world_default(struct settings *settings, int seed, enum TERRAIN_SHAPE shape)
{
    settings_init(settings);
    settings->numbers[PARAM_SEED_WORLD] = (float)seed;
    settings->numbers[PARAM_TERRAIN_SHAPE] = (float)shape;
}

/* Draws each number under the prefix from its range; half of them land on an end of it. */
static inline void world_vary(struct settings *settings, const char *prefix, struct random *random)
{
    for (const struct parameter *row = parameters; row < parameters + parameter_count; row++) {
        if (strncmp(row->address, prefix, strlen(prefix)) != 0 || parameter_is_text(row))
            continue;
        const float share = random_between(random, -0.5f, 1.5f);
        const float number = lerp(row->min, parameter_max(row), CLAMP(share, 0, 1));
        settings->numbers[row->slot] = row->type == TYPE_NUMBER ? number : roundf(number);
    }
}

static inline void world_random(struct settings *settings, int seed)
{
    struct random random = random_stream(seed, "test world");
    world_default(settings, seed, TERRAIN_SHAPE_FLIGHT);
    world_vary(settings, "/terrain/", &random);
    world_vary(settings, "/valley/", &random);
    world_vary(settings, "/island/", &random);
}
