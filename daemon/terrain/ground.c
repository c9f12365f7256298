#include "terrain/ground.h"

#include "base/numbers.h"

/* Heights. */
#define SEA_LEVEL 0.1f
#define FLOOR_LOW 0.03f
#define FLOOR_HIGH 0.06f

/* The valley: chunks from one bend to the next, and how far each may swing at full winding. */
#define BEND_LENGTH 2.5
#define BEND_SWING 1.6f
/* The share of the valley's half width that is always level floor. */
#define FLOOR_SHARE 0.1f

/* The island has a knoll on a cape at this z, in radii, where the listener starts. */
#define LOOKOUT_Z (-0.875f)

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
    ground->warp[0] = octave_draw(&random, 1.3 / scale, 0.45f * scale);
    ground->warp[1] = octave_draw(&random, 1.3 / scale, 0.45f * scale);
    ground->ranges = octave_draw(&random, 0.33 / scale, 1);
    ground->ridges = octave_draw(&random, 0.8 / scale, 1);
    ground->spurs = octave_draw(&random, 2.9 / scale, 1);
    init_hills(ground, settings, random_stream(seed, "terrain hills"), 1.0 / scale);
    ground->mix = settings_number(settings, PARAM_TERRAIN_MIX);
    ground->sharpness = settings_number(settings, PARAM_TERRAIN_SHARPNESS);
}

static void init_island(struct ground *ground, const struct settings *settings, uint32_t seed)
{
    struct random random = random_stream(seed, "terrain coast");
    ground->sea_level = SEA_LEVEL;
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
    if (ground->shape == SHAPE_ISLAND) {
        init_island(ground, settings, seed);
        return;
    }
    ground->course = random_stream(seed, "terrain valley");
    ground->valley_half_width = settings_number(settings, PARAM_VALLEY_WIDTH) / 2;
    ground->winding = settings_number(settings, PARAM_VALLEY_WINDING);
}

/* Takes 0..1 to 0..1 like an exponential, ever more steeply as `bend` grows from 0. */
static inline float sharpen(float value, float bend)
{
    return value / (1 + bend * (1 - value));
}

/* Follows its argument through the middle of 0..1, and nears both ends without reaching them. */
static inline float soft_limit(float value)
{
    const float off_centre = 2 * value - 1, square = off_centre * off_centre;
    return 0.5f + 0.5f * off_centre / sqrtf(sqrtf(1 + square * square));
}

/* The parts of the mountains that the shapes use again. */
struct mountains {
    float height[PLACES_MAX]; /* 0..1 */
    float hills[PLACES_MAX], spurs[PLACES_MAX];
};

/* The distance to the nearest site makes basins, parted by ridges that meet in horns, as glaciers
 * leave them. A warp bends the ridges, finer cells add spurs, and slow noise groups them in
 * ranges. */
static void raise_mountains(const struct ground *ground, const struct places *places,
                            struct mountains *restrict mountains)
{
    const int count = places->count;
    float warp_x[PLACES_MAX], warp_z[PLACES_MAX], ranges[PLACES_MAX], ridges[PLACES_MAX];
    uint32_t sites[PLACES_MAX];
    struct places warped;
    noise_perlin(&ground->warp[0], 1, places, warp_x);
    noise_perlin(&ground->warp[1], 1, places, warp_z);
    warped.count = count;
    for (int i = 0; i < count; i++) {
        warped.x[i] = places->x[i] + warp_x[i];
        warped.z[i] = places->z[i] + warp_z[i];
    }
    noise_cellular(&ground->ridges, &warped, ridges, sites);
    noise_cellular(&ground->spurs, &warped, mountains->spurs, sites);
    noise_perlin(&ground->ranges, 1, places, ranges);
    noise_perlin(ground->hills, ground->hill_octaves, places, mountains->hills);

    const float bend = 4 * ground->sharpness * ground->sharpness, mix = ground->mix;
    for (int i = 0; i < count; i++) {
        const float ridge = ridges[i] * (0.85f + 0.7f * mountains->spurs[i]);
        const float crags = 1.45f * sharpen(MIN(ridge, 1.0f), bend);
        const float hills = 0.42f + 1.2f * mountains->hills[i];
        mountains->height[i] = soft_limit(lerp(crags, hills, mix) * (1 + 1.2f * ranges[i]));
    }
}

/* The control points of the valley's course, from one before a bend to two after it. */
struct bend {
    double index;
    float swings[4];
};

static struct bend bend_at(const struct ground *ground, double index)
{
    struct bend bend = {.index = index};
    for (int i = 0; i < 4; i++) {
        struct random knot = {ground->course.key, (uint64_t)((int64_t)index + i)};
        bend.swings[i] = random_between(&knot, -BEND_SWING, BEND_SWING) * ground->winding;
    }
    return bend;
}

/* A cubic B-spline: even its curvature is continuous, so the camera never jerks. */
static double bend_x(const struct bend *bend, double bends)
{
    const double t = bends - bend->index;
    const double a = bend->swings[0], b = bend->swings[1], c = bend->swings[2], d = bend->swings[3];
    const double cubic = d - a + 3 * (b - c), square = 3 * (a + c) - 6 * b, linear = 3 * (c - a);
    return 0.5 + (((cubic * t + square) * t + linear) * t + a + 4 * b + c) * (1.0 / 6);
}

double ground_valley_x(const struct ground *ground, double z)
{
    const double bends = z * (1 / BEND_LENGTH);
    const struct bend bend = bend_at(ground, floor(bends));
    return bend_x(&bend, bends);
}

/* How much of the mountains is left at a distance from the valley's middle, in half widths. */
static inline float valley_wall(float distance)
{
    return smoothstep((distance - FLOOR_SHARE) * (1 / (1 - FLOOR_SHARE)));
}

float ground_valley_ceiling(const struct ground *ground, float reach)
{
    const float steepest = 2 * BEND_SWING * ground->winding / (float)BEND_LENGTH;
    const float along_x = reach * sqrtf(1 + steepest * steepest);
    return lerp(FLOOR_HIGH, 1, valley_wall(along_x / ground->valley_half_width));
}

static void cut_valley(const struct ground *ground, const struct places *places,
                       const struct mountains *mountains, float *restrict heights)
{
    const int count = places->count;
    float offsets[PLACES_MAX];
    struct bend bend = {.index = INFINITY};
    for (int i = 0; i < count; i++) {
        const double bends = places->z[i] * (1 / BEND_LENGTH);
        if (bends < bend.index || bends >= bend.index + 1)
            bend = bend_at(ground, floor(bends));
        offsets[i] = (float)(places->x[i] - bend_x(&bend, bends));
    }
    const float per_half_width = 1 / ground->valley_half_width;
    for (int i = 0; i < count; i++) {
        /* Side valleys widen the floor between the spurs; nothing narrows it. */
        const float widening = 0.6f + 0.4f * smoothstep(1.4f * mountains->spurs[i]);
        const float wall = valley_wall(fabsf(offsets[i]) * per_half_width * widening);
        const float level = lerp(FLOOR_LOW, FLOOR_HIGH, smoothstep(0.5f + mountains->hills[i]));
        heights[i] = lerp(level, 1, wall * mountains->height[i]);
    }
}

/* 1 at the lookout, falling to 0 at `reach`; all in radii. */
static inline float near_lookout(float x, float z, float reach)
{
    const float off_z = z - LOOKOUT_Z;
    return smoothstep(1 - sqrtf(x * x + off_z * off_z) / reach);
}

void ground_inland(const struct ground *ground, const struct places *places, float *inland)
{
    const double per_radius = 1.0 / ground->radius;
    noise_perlin(ground->coast, COAST_OCTAVES, places, inland);
    for (int i = 0; i < places->count; i++) {
        const float x = (float)(places->x[i] * per_radius), z = (float)(places->z[i] * per_radius);
        const float from_centre = sqrtf(x * x + z * z);
        /* The noise dies away towards the centre and out at sea, so there is always one main
         * island, and open water from two radii on. */
        const float ragged = smoothstep(1.3f * from_centre) * smoothstep(2 * (2 - from_centre));
        const float dome = 1 - from_centre + ragged * CLAMP(inland[i], -0.7f, 0.7f);
        inland[i] = lerp(dome, 0.125f, near_lookout(x, z, 0.45f));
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
        const float beach = 0.06f * shore;
        const float knoll = 0.13f * near_lookout(x, z, 0.16f) * smoothstep(10 * inland);
        const float upland = smoothstep(1.15f * inland) * lerp(0.3f, 1, mountains->height[i]);
        const float land = lerp(beach + knoll, 1, upland);
        heights[i] = inland > 0 ? lerp(SEA_LEVEL, 1, land) : SEA_LEVEL * (1 + shore);
    }
}

void ground_heights(const struct ground *ground, const struct places *places, float *heights)
{
    struct mountains mountains;
    raise_mountains(ground, places, &mountains);
    if (ground->shape == SHAPE_ISLAND)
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
    const float lookout_reach = 0.14f;
    if (ground->shape == SHAPE_FLIGHT)
        return fabs(x - ground_valley_x(ground, z)) < path_half_width;
    return near_lookout((float)(x / ground->radius), (float)(z / ground->radius), lookout_reach) >
           0;
}
