#include "engine/pools/region.h"

#include "base/numbers.h"
#include "engine/surroundings.h"

struct region region_of_pool(const struct settings *settings, int member)
{
    return (struct region){.anchor = settings_integer(settings, PARAM_POOL_ANCHOR + member),
                           .bearing_degrees =
                               settings_number(settings, PARAM_POOL_BEARING + member),
                           .arc_degrees = settings_number(settings, PARAM_POOL_ARC + member),
                           .distances_m = settings_range(settings, PARAM_POOL_DISTANCE_MIN + member,
                                                         PARAM_POOL_DISTANCE_MAX + member),
                           .heights_m = settings_range(settings, PARAM_POOL_HEIGHT_MIN + member,
                                                       PARAM_POOL_HEIGHT_MAX + member),
                           .width = settings_number(settings, PARAM_POOL_WIDTH + member)};
}

struct source region_place(const struct region *region, const struct hop *hop, float round_share,
                           float out_share, float up_share)
{
    struct source source = {.grounded = true};
    if (region->anchor == POOL_ANCHOR_COAST && surroundings_coast(hop, source.place))
        return source;

    const float degrees = region->bearing_degrees + region->arc_degrees * (round_share - 0.5f);
    const float distance_m = lerp(region->distances_m.low, region->distances_m.high, out_share);
    return (struct source){.place = {distance_m * sinf(degrees * RADIANS_PER_DEGREE),
                                     lerp(region->heights_m.low, region->heights_m.high, up_share),
                                     distance_m * cosf(degrees * RADIANS_PER_DEGREE)},
                           .grounded = region->anchor == POOL_ANCHOR_WORLD};
}
