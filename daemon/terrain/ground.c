/* Most numbers here were chosen by eye, and have no meaning beyond the look that they give. */
#include "terrain/ground.h"

#include "base/numbers.h"

/* Heights. */
#define SEA_LEVEL 0.1f
#define FLOOR_LOW 0.025f
#define FLOOR_HIGH 0.05f

/* The valley: chunks from one bend to the next, and how far each may swing at full winding. */
#define BEND_LENGTH 2.0
#define BEND_SWING 2.0f
/* The share of the valley's half width that is always level floor. */
#define FLOOR_SHARE 0.1f

/* A round patch of the island, in radii. */
struct spot {
    float x, z, reach;
};

/* Every island has a headland, from which the listener first looks across a cove at the summit. */
static const struct spot headland = {0, -1.125f, 0.42f};
static const struct spot knoll = {0, -1.18f, 0.2f};
static const struct spot glade = {0, -1.02f, 0.14f};
static const struct spot neck = {0.24f, -0.92f, 0.42f};
static const struct spot cove = {-0.12f, -0.8f, 0.42f};

static void init_hills(struct ground *ground, const struct settings *settings, struct random random,
                       double frequency)
{
    const int octaves = settings_integer(settings, PARAM_TERRAIN_OCTAVES);
    float weight = 1, power = 0;
    for (int i = 0; i < octaves && frequency <= NOISE_FREQUENCY_MAX; i++) {
        ground->hills[ground->hill_octaves++] = octave_draw(&random, frequency, weight);
        power += weight * weight;
        weight *= settings_number(settings, PARAM_TERRAIN_PERSISTENCE);
        frequency *= settings_number(settings, PARAM_TERRAIN_LACUNARITY);
    }
    for (int i = 0; i < ground->hill_octaves; i++)
        ground->hills[i].weight /= sqrtf(power);
}

static void init_mountains(struct ground *ground, const struct settings *settings, uint32_t seed)
{
    const float scale = settings_number(settings, PARAM_TERRAIN_SCALE);
    struct random random = random_stream(seed, "terrain mountains");
    ground->warp[0] = octave_draw(&random, 2.2 / scale, 0.17f * scale);
    ground->warp[1] = octave_draw(&random, 2.2 / scale, 0.17f * scale);
    ground->ranges = octave_draw(&random, 0.3 / scale, 1);
    ground->crests = octave_draw(&random, 0.65 / scale, 1);
    ground->spurs = octave_draw(&random, 2.1 / scale, 1);
    init_hills(ground, settings, random_stream(seed, "terrain hills"), 1.3 / scale);
    ground->mix = settings_number(settings, PARAM_TERRAIN_MIX);
    ground->sharpness = settings_number(settings, PARAM_TERRAIN_SHARPNESS);
}

static void init_island(struct ground *ground, const struct settings *settings, uint32_t seed)
{
    struct random random = random_stream(seed, "terrain coast");
    ground->sea_level = SEA_LEVEL;
    ground->mirror = random_below(&random, 2) ? 1 : -1;
    ground->radius = settings_number(settings, PARAM_ISLAND_RADIUS);
    double frequency = 1.1 / ground->radius;
    float weight = 1.4f * settings_number(settings, PARAM_ISLAND_RAGGEDNESS);
    for (int i = 0; i < COAST_OCTAVES; i++) {
        ground->coast[i] = octave_draw(&random, frequency, weight);
        frequency *= 2;
        weight *= 0.52f;
    }
}

void ground_init(struct ground *ground, const struct settings *settings)
{
    const uint32_t seed = settings_seed(settings, PARAM_SEED_TERRAIN);
    ground->shape = settings_integer(settings, PARAM_TERRAIN_SHAPE);
    init_mountains(ground, settings, seed);
    if (ground->shape == TERRAIN_SHAPE_ISLAND) {
        init_island(ground, settings, seed);
        return;
    }
    ground->bends = random_stream(seed, "terrain valley");
    ground->valley_half_width = settings_number(settings, PARAM_VALLEY_WIDTH) / 2;
    ground->winding = settings_number(settings, PARAM_VALLEY_WINDING);
}

/* Keeps 0 and 1, and sags between them like an exponential, the more as `bend` grows from 0. */
static inline float sharpen(float value, float bend)
{
    return lerp(value, value * value, bend);
}

/* Leaves low values alone, and bends high ones so that they never reach 1. */
static inline float soften_peak(float value)
{
    const float knee = 0.8f, room = 0.199f, over = MAX(value - knee, 0);
    return MIN(value, knee) + over * room / sqrtf(over * over + room * room);
}

/* The same for low values and 0. */
static inline float soften_foot(float value)
{
    const float knee = 0.1f, under = MAX(knee - value, 0);
    return MAX(value, knee) - under * knee / (under + knee);
}

/* The height is 0..1. The shapes use two of its parts again, which may stray past that range. */
struct mountains {
    float height[PLACES_MAX], hills[PLACES_MAX], spurs[PLACES_MAX];
};

/* The edges of large cells, where the two nearest sites tie, are the crests of ranges. Finer cells
 * hollow cirques out of them, which leaves spurs and horns between. A warp bends every ridge, and a
 * slow noise makes some ranges higher than others. */
static void raise_mountains(const struct ground *ground, const struct places *places,
                            struct mountains *restrict mountains)
{
    const int count = places->count;
    float warp_x[PLACES_MAX], warp_z[PLACES_MAX], ranges[PLACES_MAX], hills[PLACES_MAX];
    struct cells crests, spurs;
    struct places warped;
    noise_perlin(&ground->warp[0], 1, places, warp_x);
    noise_perlin(&ground->warp[1], 1, places, warp_z);
    warped.count = count;
    for (int i = 0; i < count; i++) {
        warped.x[i] = places->x[i] + warp_x[i];
        warped.z[i] = places->z[i] + warp_z[i];
    }
    noise_cellular(&ground->crests, &warped, &crests);
    noise_cellular(&ground->spurs, &warped, &spurs);
    noise_perlin(&ground->ranges, 1, &warped, ranges);
    noise_perlin(ground->hills, ground->hill_octaves, places, hills);

    const float bend = ground->sharpness, mix = ground->mix;
    for (int i = 0; i < count; i++) {
        const float crest = MAX(1 - 1.15f * (crests.second[i] - crests.nearest[i]), 0);
        const float spur = sharpen(1.3f * spurs.nearest[i], 0.5f);
        const float range = 1 + 0.6f * ranges[i];
        const float crags = 0.08f + sharpen(crest, bend) * (0.46f + 0.52f * spur) + 0.1f * spur;
        const float rolling = 0.42f + 0.7f * hills[i];
        const float height = range * lerp(crags, rolling, mix);
        mountains->height[i] = soften_peak(soften_foot(height));
        mountains->spurs[i] = spur;
        mountains->hills[i] = 0.5f + hills[i];
    }
}

static void load_bend(const struct ground *ground, struct bend *bend, double index)
{
    double swings[4];
    for (int i = 0; i < 4; i++) {
        struct random knot = {ground->bends.key, (uint64_t)((int64_t)index + i)};
        swings[i] = random_between(&knot, -BEND_SWING, BEND_SWING) * ground->winding;
    }
    /* A cubic B-spline: even its curvature is continuous, so the camera never jerks. */
    const double a = swings[0], b = swings[1], c = swings[2], d = swings[3];
    *bend = (struct bend){
        index,
        index + 1,
        {0.5 + (a + 4 * b + c) / 6, (c - a) / 2, (a + c) / 2 - b, (d - a) / 6 + (b - c) / 2}};
}

static inline struct course course_at(const struct ground *ground, struct bend *bend, double z)
{
    const double bends = z * (1 / BEND_LENGTH);
    if (bends < bend->from || bends >= bend->until)
        load_bend(ground, bend, floor(bends));
    const double t = bends - bend->from, *terms = bend->terms;
    return (struct course){((terms[3] * t + terms[2]) * t + terms[1]) * t + terms[0],
                           ((3 * terms[3] * t + 2 * terms[2]) * t + terms[1]) * (1 / BEND_LENGTH)};
}

struct course ground_course(const struct ground *ground, struct bend *bend, double z)
{
    return course_at(ground, bend, z);
}

/* How much of the mountains is left at a distance from the valley's middle, in half widths. */
static inline float valley_wall(float distance)
{
    return smoothstep((distance - FLOOR_SHARE) * (1 / (1 - FLOOR_SHARE)));
}

/* The wall lies under the parabola 2 d^2. A triangle mixes its corners' heights with weights under
 * which their mean squared distance is at most that of its circumcircle. */
float ground_valley_ceiling(const struct ground *ground, float circumradius)
{
    const float steepest = 2 * BEND_SWING * ground->winding / (float)BEND_LENGTH;
    const float reach = circumradius / ground->valley_half_width;
    return MIN(FLOOR_HIGH + 2 * reach * reach * (1 + steepest * steepest), 1);
}

static void cut_valley(const struct ground *ground, const struct places *places,
                       const struct mountains *mountains, float *restrict heights)
{
    const int count = places->count;
    float offsets[PLACES_MAX];
    struct bend bend = {0};
    for (int i = 0; i < count; i++)
        offsets[i] = (float)(places->x[i] - course_at(ground, &bend, places->z[i]).x);
    const float per_half_width = 1 / ground->valley_half_width;
    for (int i = 0; i < count; i++) {
        /* Side valleys widen the floor between the spurs; nothing narrows it. */
        const float widening = 0.7f + 0.3f * MIN(mountains->spurs[i], 1);
        const float wall = valley_wall(fabsf(offsets[i]) * per_half_width * widening);
        const float level = lerp(FLOOR_LOW, FLOOR_HIGH, smoothstep(mountains->hills[i]));
        heights[i] = lerp(level, 1, wall * mountains->height[i]);
    }
}

/* 1 at the spot's centre, falling to 0 at its reach. */
static inline float within(const struct spot *spot, float x, float z)
{
    const float off_x = x - spot->x, off_z = z - spot->z;
    return smoothstep(1 - sqrtf(off_x * off_x + off_z * off_z) * (1 / spot->reach));
}

void ground_inland(const struct ground *ground, const struct places *places, float *inland)
{
    const double per_radius = 1.0 / ground->radius;
    const float mirror = ground->mirror;
    float capes[PLACES_MAX], nooks[PLACES_MAX];
    noise_perlin(ground->coast, CAPE_OCTAVES, places, capes);
    noise_perlin(ground->coast + CAPE_OCTAVES, COAST_OCTAVES - CAPE_OCTAVES, places, nooks);
    for (int i = 0; i < places->count; i++) {
        const float x = (float)(places->x[i] * per_radius) * mirror;
        const float z = (float)(places->z[i] * per_radius), from_centre = sqrtf(x * x + z * z);
        /* The noise dies away towards the centre and out at sea, so there is always one main
         * island, and open water from two radii on. */
        const float ragged = smoothstep(from_centre) * smoothstep(2 * (1.9f - from_centre));
        float dome = 1 - from_centre + ragged * CLAMP(capes[i], -0.7f, 0.7f);
        dome = lerp(dome, MAX(dome, 0.16f), within(&neck, x, z));
        dome = lerp(dome, -0.2f, within(&cove, x + 0.3f * capes[i], z + 0.5f * nooks[i]));
        dome = lerp(dome, 0.16f, within(&headland, x, z));
        inland[i] = dome + ragged * nooks[i] * (1 - within(&knoll, x, z));
    }
}

static void raise_island(const struct ground *ground, const struct places *places,
                         const struct mountains *mountains, float *restrict heights)
{
    const double per_radius = 1.0 / ground->radius;
    ground_inland(ground, places, heights);
    for (int i = 0; i < places->count; i++) {
        const float x = (float)(places->x[i] * per_radius), z = (float)(places->z[i] * per_radius);
        const float inland = heights[i], shore = inland / (fabsf(inland) + 0.12f);
        const float rugged = 0.35f * mountains->height[i] + 0.45f * mountains->spurs[i];
        const float bluff = 0.12f * within(&knoll, x, z) * smoothstep(8 * inland);
        const float dome = sharpen(inland, 0.75f) * (0.5f + rugged);
        const float land = 0.03f * shore + bluff * (0.6f + rugged) + dome;
        heights[i] = inland > 0 ? lerp(SEA_LEVEL, 1, soften_peak(land)) : SEA_LEVEL * (1 + shore);
    }
}

void ground_heights(const struct ground *ground, const struct places *places, float *heights)
{
    struct mountains mountains;
    raise_mountains(ground, places, &mountains);
    if (ground->shape == TERRAIN_SHAPE_ISLAND)
        raise_island(ground, places, &mountains, heights);
    else
        cut_valley(ground, places, &mountains, heights);
}

float ground_height(const struct ground *ground, double x, double z)
{
    float height;
    ground_heights(ground, &(struct places){1, {x}, {z}}, &height);
    return height;
}

bool ground_is_clearing(const struct ground *ground, double x, double z)
{
    const double path_half_width = 0.05;
    if (ground->shape == TERRAIN_SHAPE_FLIGHT)
        return fabs(x - course_at(ground, &(struct bend){0}, z).x) < path_half_width;
    return within(&glade, (float)(x / ground->radius), (float)(z / ground->radius)) > 0;
}
