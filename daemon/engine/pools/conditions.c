#include "engine/pools/conditions.h"

#include "base/numbers.h"
#include "engine/schedule.h"
#include "terrain/biome_list.h"

/* Crickets are silent in this much rain. */
#define SILENCING_RAIN 0.25f

static bool is_within(float value, struct range range)
{
    return value >= range.low && value <= range.high;
}

static bool suits_shape(const struct settings *settings, int member)
{
    const enum POOL_SHAPE wanted = settings_integer(settings, PARAM_POOL_SHAPE + member);
    if (settings_integer(settings, PARAM_TERRAIN_SHAPE) == TERRAIN_SHAPE_ISLAND)
        return wanted != POOL_SHAPE_FLIGHT;
    return wanted != POOL_SHAPE_ISLAND;
}

static bool suits_biome(const struct hop *hop, int member)
{
    const char *list = settings_text(hop->settings, PARAM_POOL_BIOMES + member);
    return !*list || biome_list_has(list, hop->biome);
}

static bool suits_weather(const struct hop *hop, int member)
{
    const struct settings *settings = hop->settings;
    if (settings_integer(settings, PARAM_POOL_WEATHER + member) == POOL_WEATHER_ONLY &&
        hop->weather.presence == 0)
        return false;
    return is_within(hop->weather.rain, settings_range(settings, PARAM_POOL_RAIN_MIN + member,
                                                       PARAM_POOL_RAIN_MAX + member));
}

bool conditions_hold(const struct hop *hop, int member)
{
    const struct settings *settings = hop->settings;
    const struct range layers =
        settings_range(settings, PARAM_POOL_LAYER_MIN + member, PARAM_POOL_LAYER_MAX + member);
    return is_within((float)hop->relief.layer, layers) && suits_weather(hop, member) &&
           suits_shape(settings, member) && suits_biome(hop, member) &&
           schedule_holds_for_pool(hop, member);
}

/* A storm doubles the strength, which takes the default to the full. */
static float weather_factor(enum POOL_GENERATOR generator, const struct weather *weather)
{
    switch (generator) {
    case POOL_GENERATOR_WIND:
        return 2 * weather->wind;
    case POOL_GENERATOR_RAIN:
        return 2 * weather->rain;
    case POOL_GENERATOR_SURF:
        return lerp(0.5f, 2, weather->wind);
    case POOL_GENERATOR_THUNDER:
        return 2 * weather->storm;
    case POOL_GENERATOR_CRICKETS:
        return 1 - smoothstep(weather->rain / SILENCING_RAIN);
    default:
        return 1;
    }
}

float conditions_strength(const struct hop *hop, int member)
{
    const struct settings *settings = hop->settings;
    const float own = settings_number(settings, PARAM_POOL_STRENGTH + member);
    const enum POOL_WEATHER use = settings_integer(settings, PARAM_POOL_WEATHER + member);
    if (use == POOL_WEATHER_IGNORE)
        return own;
    const float in_weather =
        weather_factor(settings_integer(settings, PARAM_POOL_GENERATOR + member), &hop->weather);
    const float without_weather = use == POOL_WEATHER_ONLY ? 0 : 1;
    return MIN(own * lerp(without_weather, in_weather, hop->weather.presence), 1.0f);
}
