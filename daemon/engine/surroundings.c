#include "engine/surroundings.h"

#include "base/numbers.h"
#include "terrain/coast.h"
#include "terrain/plants.h"

static double size_m(const struct hop *hop)
{
    return settings_number(hop->settings, PARAM_TERRAIN_SIZE);
}

/* From a place in chunks, with an unscaled height, to metres from the camera. */
static void from_camera(const struct hop *hop, double x, float y, double z, float place[3])
{
    const float peak_m = settings_number(hop->settings, PARAM_TERRAIN_PEAK);
    place[0] = (float)(x * size_m(hop) - hop->camera.x_m);
    place[1] = (float)(y * peak_m * hop->relief.height - hop->camera.y_m);
    place[2] = (float)(z * size_m(hop) - hop->camera.z_m);
}

float surroundings_ground_m(const struct hop *hop, float x_m, float z_m)
{
    const struct ground *ground = &hop->camera.land->ground;
    const double x = (hop->camera.x_m + x_m) / size_m(hop);
    const double z = (hop->camera.z_m + z_m) / size_m(hop);
    float place[3];
    from_camera(hop, x, fmaxf(ground_height(ground, x, z), ground->sea_level), z, place);
    return place[1];
}

bool surroundings_tree(const struct hop *hop, float x_m, float z_m, float reach_m,
                       struct tree *tree)
{
    const struct camera_pose *camera = &hop->camera;
    struct plant plant;
    if (!plants_nearest_tree(camera->land, (camera->x_m + x_m) / size_m(hop),
                             (camera->z_m + z_m) / size_m(hop), reach_m / size_m(hop), &plant))
        return false;
    from_camera(hop, plant.x, plant.y, plant.z, tree->foot);
    tree->height_m = plant.height_m;
    return true;
}

const struct biome *surroundings_biome(const struct hop *hop)
{
    const struct land *land = hop->camera.land;
    const struct places here = {
        .count = 1, .x = {hop->camera.x_m / size_m(hop)}, .z = {hop->camera.z_m / size_m(hop)}};
    const float height = ground_height(&land->ground, here.x[0], here.z[0]);
    uint8_t index;
    biomes_find(&land->biomes, &here, &height, &index);
    return &land->biomes.list[index];
}

bool surroundings_coast(const struct hop *hop, float place[3])
{
    const struct ground *ground = &hop->camera.land->ground;
    double x = hop->camera.x_m / size_m(hop), z = hop->camera.z_m / size_m(hop);
    if (!coast_nearest(ground, &x, &z))
        return false;
    from_camera(hop, x, ground->sea_level, z, place);
    return true;
}
