#include "engine/surroundings.h"

#include "base/numbers.h"
#include "terrain/coast.h"
#include "terrain/plants.h"

static double size_m(const struct moment *moment)
{
    return settings_number(moment->settings, PARAM_TERRAIN_SIZE);
}

/* From a place in chunks, with an unscaled height, to metres from the camera. */
static void from_camera(const struct moment *moment, double x, float y, double z, float place[3])
{
    const float peak_m = settings_number(moment->settings, PARAM_TERRAIN_PEAK);
    place[0] = (float)(x * size_m(moment) - moment->camera.x_m);
    place[1] = (float)(y * peak_m * moment->relief.height - moment->camera.y_m);
    place[2] = (float)(z * size_m(moment) - moment->camera.z_m);
}

float surroundings_ground_m(const struct moment *moment, float x_m, float z_m)
{
    const struct ground *ground = &moment->camera.land->ground;
    const double x = (moment->camera.x_m + x_m) / size_m(moment);
    const double z = (moment->camera.z_m + z_m) / size_m(moment);
    float place[3];
    from_camera(moment, x, fmaxf(ground_height(ground, x, z), ground->sea_level), z, place);
    return place[1];
}

bool surroundings_tree(const struct moment *moment, float x_m, float z_m, float reach_m,
                       struct tree *tree)
{
    const struct camera *camera = &moment->camera;
    struct plant plant;
    if (!plants_nearest_tree(camera->land, (camera->x_m + x_m) / size_m(moment),
                             (camera->z_m + z_m) / size_m(moment), reach_m / size_m(moment),
                             &plant))
        return false;
    from_camera(moment, plant.x, plant.y, plant.z, tree->foot);
    tree->height_m = plant.height_m;
    return true;
}

bool surroundings_coast(const struct moment *moment, float place[3])
{
    const struct ground *ground = &moment->camera.land->ground;
    double x = moment->camera.x_m / size_m(moment), z = moment->camera.z_m / size_m(moment);
    if (!coast_nearest(ground, &x, &z))
        return false;
    from_camera(moment, x, ground->sea_level, z, place);
    return true;
}
