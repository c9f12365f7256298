/* Seasons of a day or so, and fronts of hours, make cloud, wind and showers likelier. Time is cut
 * into spells, each of which may hold a shower. The figures here are what a seed means: they must
 * not change. */
#include "engine/weather/forecast.h"

#include <stdbool.h>

#include "base/numbers.h"
#include "base/random.h"

#define SEASON_S 64800.0
/* Seasons set in over this time, so that an evening's show has ordinary weather. */
#define SETTLING_S 43200.0
#define FRONT_S 5400.0
#define CLOUD_S 420.0
#define BREEZE_S 300.0
#define GUST_S 17.0
#define SPELL_S 720.0
/* Cloud and wind come this long before the rain, and leave as long after it. */
#define GATHERING_S 120.0f
/* A shower that the day only just allows is a faint one, up to this margin. */
#define FAINT_MARGIN 0.12f
#define STORM_WIND 0.85f
#define GOLDEN_SHARE 0.6180339887

enum branch {
    BRANCH_FRONT,
    BRANCH_CLOUD,
    BRANCH_BREEZE,
    BRANCH_GUST,
    BRANCH_RAIN,
    BRANCH_SPELLS,
    BRANCH_SEASON
};

struct shower {
    double start_s;
    float length_s, peak;
    float rarity; /* 0..1: it falls only on a day that is wetter than this */
    bool is_storm;
};

static float drift(const struct random *weather, enum branch branch, double position)
{
    const struct random random = random_branch(weather, branch);
    return random_drift(&random, position);
}

/* Rarities go round by the golden ratio, with some jitter, which rules out both a long drought and
 * a long flood. */
static struct shower shower_of(const struct random *weather, int64_t spell, float storms)
{
    struct random spells = random_branch(weather, BRANCH_SPELLS);
    struct random random = random_branch(&spells, (uint64_t)spell);
    const double turns = random_unit(&spells) + (double)spell * GOLDEN_SHARE;
    struct shower shower;
    shower.rarity = (float)fmod(turns + random_between(&random, 0, 0.3f), 1);
    shower.is_storm = random_unit(&random) < storms;
    shower.start_s = ((double)spell + random_between(&random, 0.2f, 1)) * SPELL_S;
    shower.length_s = random_between(&random, 240, 720);
    shower.peak = random_between(&random, 0.25f, 0.75f);
    if (shower.is_storm) {
        shower.length_s = MAX(shower.length_s, 420.0f);
        shower.peak = 1;
    }
    return shower;
}

/* 0 outside a span, and 1 within it but for a slope at each end. */
static float plateau(float time_s, float length_s, float slope_s)
{
    return smoothstep(MIN(time_s, length_s - time_s) / slope_s);
}

static void add_shower(struct sky *sky, const struct shower *shower, float share, float unevenness,
                       double time_s)
{
    const float age_s = (float)(time_s - shower->start_s);
    const float falling = share * plateau(age_s, shower->length_s, shower->length_s / 3);
    const float gathered = share * plateau(age_s + GATHERING_S, shower->length_s + 2 * GATHERING_S,
                                           1.5f * GATHERING_S);
    sky->cloud = lerp(sky->cloud, 1, gathered * lerp(0.65f, 1, shower->peak));
    if (shower->is_storm) {
        sky->rain = MAX(sky->rain, falling * MIN(1.1f + 0.25f * unevenness, 1.0f));
        sky->wind = lerp(sky->wind, STORM_WIND, gathered * gathered);
        sky->storm = MAX(sky->storm, gathered * gathered);
    } else {
        sky->rain = MAX(sky->rain, falling * shower->peak * (1 + 0.3f * unevenness));
        sky->wind += 0.2f * gathered * shower->peak;
    }
}

struct sky forecast_at(const struct outlook *outlook, double time_s)
{
    const struct random weather = random_stream(outlook->seed, "weather");
    const struct climate *climate = &outlook->climate;
    const float front = drift(&weather, BRANCH_FRONT, time_s / FRONT_S);
    const float season = drift(&weather, BRANCH_SEASON, time_s / SEASON_S) *
                         smoothstep((float)(time_s / SETTLING_S));
    const float dampness = outlook->showers * climate->rain * (1 + 0.9f * season);
    const float cloud = 0.1f + 0.6f * dampness + 0.22f * front +
                        0.22f * drift(&weather, BRANCH_CLOUD, time_s / CLOUD_S);
    struct sky sky = {.cloud = CLAMP(cloud, 0.0f, 1.0f),
                      .wind = 0.36f + 0.06f * season + 0.1f * front +
                              0.15f * drift(&weather, BRANCH_BREEZE, time_s / BREEZE_S)};

    const float wetness = dampness * (1.1f + 0.5f * front);
    const float unevenness = drift(&weather, BRANCH_RAIN, time_s / 40);
    const int64_t present = (int64_t)(time_s / SPELL_S);
    for (int64_t spell = MAX(present - 2, 0); spell <= present; spell++) {
        const struct shower shower = shower_of(&weather, spell, outlook->storms);
        const float share = smoothstep((wetness - shower.rarity) / FAINT_MARGIN);
        add_shower(&sky, &shower, share, unevenness, time_s);
    }
    const float gust = 1 + 0.15f * drift(&weather, BRANCH_GUST, time_s / GUST_S);
    sky.wind = MIN(sky.wind * gust * climate->wind, 1.0f);
    return sky;
}
