/* Where a new sphere might go: paths drawn by the distribution and the motion, inside the box. */
#pragma once

#include "base/random.h"
#include "engine/spawns/sphere.h"
#include "schema/settings.h"

enum { BIRTHPLACES_MAX = 32 };

/* The latest birthplaces, in a ring. */
struct birthplaces {
    int count, next;
    float places[BIRTHPLACES_MAX][AXIS_COUNT];
    float last_radius_m;
};

/* The settings, as placing needs them. */
struct placement {
    struct box box;
    struct range radius_m, speed_mps;
    float lifetime_s, gap_m;
    enum SPAWN_DISTRIBUTION distribution;
    float height, grid_step_m, near_reach_m;
    int recent;
    float recent_distance_m;
    int rate_hz;
    /* Set by the caller: if above 0, spheres fly to z = 0 and arrive this long after birth. */
    double flight_frames;
};

struct placement placement_read(const struct settings *settings, int rate_hz);

/* Draws a path for a sphere that has its birth frame and radius. False if the path that came up
 * has no room in the box; another may. */
bool placement_draw(const struct placement *placement, const struct birthplaces *birthplaces,
                    struct random *random, struct sphere *sphere);

/* Whether a place lies too close to a recent birthplace. */
bool placement_is_recent(const struct placement *placement, const struct birthplaces *birthplaces,
                         const float place[AXIS_COUNT]);

void birthplaces_note(struct birthplaces *birthplaces, const float place[AXIS_COUNT],
                      float radius_m);

/* The birthplace of `age` births before the last; `age` is below the count. */
static inline const float *birthplaces_ago(const struct birthplaces *birthplaces, int age)
{
    return birthplaces->places[(unsigned)(birthplaces->next - 1 - age) % BIRTHPLACES_MAX];
}
