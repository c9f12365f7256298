/* The order of the draws here is what a seed means: it must not change. */
#include "engine/spawns/placement.h"

#include <string.h>

/* A path that the box cuts shorter than this would be a flicker, and is not used. */
#define LIFE_MIN_S 0.009f

/* Touching is too close, even with a gap of 0. */
#define GAP_MIN_M 1e-3f

/* Keeps a path's far end within the box despite rounding. */
#define ROOM_USED 0.99999f

struct placement placement_read(const struct settings *settings, int rate_hz)
{
    struct placement placement = {
        .radius_m = settings_range(settings, PARAM_SPAWN_RADIUS_MIN, PARAM_SPAWN_RADIUS_MAX),
        .speed_mps = settings_range(settings, PARAM_SPAWN_SPEED_MIN, PARAM_SPAWN_SPEED_MAX),
        .lifetime_s = settings_number(settings, PARAM_SPAWN_LIFETIME),
        .gap_m = MAX(settings_number(settings, PARAM_SPAWN_GAP), GAP_MIN_M),
        .distribution = settings_integer(settings, PARAM_SPAWN_DISTRIBUTION),
        .height = settings_number(settings, PARAM_SPAWN_HEIGHT),
        .grid_step_m = settings_number(settings, PARAM_SPAWN_GRID_STEP),
        .near_reach_m = settings_number(settings, PARAM_SPAWN_NEAR_REACH),
        .recent = settings_integer(settings, PARAM_SPAWN_RECENT),
        .recent_distance_m = settings_number(settings, PARAM_SPAWN_RECENT_DISTANCE),
        .rate_hz = rate_hz};
    static const int centres[] = {PARAM_SPAWN_BOX_X, PARAM_SPAWN_BOX_Y, PARAM_SPAWN_BOX_Z};
    static const int sizes[] = {PARAM_SPAWN_BOX_WIDTH, PARAM_SPAWN_BOX_HEIGHT,
                                PARAM_SPAWN_BOX_DEPTH};
    struct box *box = &placement.box;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const float centre = settings_number(settings, centres[axis]);
        box->low[axis] = centre - settings_number(settings, sizes[axis]) / 2;
        box->high[axis] = centre + settings_number(settings, sizes[axis]) / 2;
    }
    /* One height is a box with no height. */
    if (placement.distribution == SPAWN_DISTRIBUTION_HEIGHT)
        box->low[AXIS_Y] = box->high[AXIS_Y] =
            lerp(box->low[AXIS_Y], box->high[AXIS_Y], placement.height);
    return placement;
}

static float box_size(const struct box *box, int axis)
{
    return box->high[axis] - box->low[axis];
}

/* A unit vector for a line of that length. It is turned away from any axis along which the box is
 * shorter than the line, so a flat box has flat paths. All zeros if the box is a point. */
static void draw_direction(const struct box *box, float length_m, struct random *random,
                           float direction[AXIS_COUNT])
{
    /* Three bell curves make a cloud that is close to round, with no call for a sine. */
    float squares = 0;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const float fit = box_size(box, axis) / (length_m + 1e-9f);
        direction[axis] = random_bell(random, -1, 1) * MIN(fit, 1.0f);
        squares += direction[axis] * direction[axis];
    }
    const float scale = squares > 1e-30f ? 1 / sqrtf(squares) : 0;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        direction[axis] *= scale;
}

/* Anywhere from which that travel stays within the box. */
static void draw_anywhere(const struct box *box, const float travel[AXIS_COUNT],
                          struct random *random, float place[AXIS_COUNT])
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const float spare = box_size(box, axis) - fabsf(travel[axis]);
        const float backwards = (fabsf(travel[axis]) - travel[axis]) / 2;
        place[axis] = box->low[axis] + backwards + MAX(spare, 0.0f) * random_unit(random);
    }
}

/* Moves a place to the rim of the box as the listener sees it, evenly along its length. */
static void move_to_edge(const struct box *box, struct random *random, float place[AXIS_COUNT])
{
    const float width = box_size(box, AXIS_X), height = box_size(box, AXIS_Y);
    const int axis = random_between(random, 0, width + height) < width ? AXIS_Y : AXIS_X;
    place[axis] = random_below(random, 2) ? box->high[axis] : box->low[axis];
}

/* The grid has as many points as fit, and is centred in the box. */
static void draw_on_grid(const struct box *box, float step_m, struct random *random,
                         float place[AXIS_COUNT])
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const int steps = (int)(box_size(box, axis) / step_m + 1e-3f);
        const float from_centre = (float)random_below(random, steps + 1) - (float)steps / 2;
        place[axis] = (box->low[axis] + box->high[axis]) / 2 + from_centre * step_m;
    }
}

static void draw_near(const struct placement *placement, const struct box *box,
                      const struct birthplaces *birthplaces, struct random *random,
                      struct sphere *sphere)
{
    const float closest_m = birthplaces->last_radius_m + sphere->radius_m + placement->gap_m;
    const float distance_m = closest_m + random_between(random, 0, placement->near_reach_m);
    const float *last = birthplaces_ago(birthplaces, 0);
    float direction[AXIS_COUNT];
    draw_direction(box, distance_m, random, direction);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const float from = CLAMP(last[axis], box->low[axis], box->high[axis]);
        const float offset = direction[axis] * distance_m;
        const bool inside = from + offset >= box->low[axis] && from + offset <= box->high[axis];
        sphere->place[axis] = inside ? from + offset : from - offset;
    }
}

static void draw_place(const struct placement *placement, const struct box *box,
                       const struct birthplaces *birthplaces, const float travel[AXIS_COUNT],
                       struct random *random, struct sphere *sphere)
{
    if (placement->distribution == SPAWN_DISTRIBUTION_GRID)
        draw_on_grid(box, placement->grid_step_m, random, sphere->place);
    else if (placement->distribution == SPAWN_DISTRIBUTION_NEAR && birthplaces->count > 0)
        draw_near(placement, box, birthplaces, random, sphere);
    else
        draw_anywhere(box, travel, random, sphere->place);
    if (placement->distribution == SPAWN_DISTRIBUTION_EDGES)
        move_to_edge(box, random, sphere->place);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const float above_floor = MAX(sphere->place[axis], box->low[axis]);
        sphere->place[axis] = MIN(above_floor, box->high[axis]);
    }
}

/* Turns a direction away from walls that are too close, and returns how much of `length_m` then
 * fits in the box. */
static float fit_in_box(const struct box *box, const float place[AXIS_COUNT], float length_m,
                        float direction[AXIS_COUNT])
{
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const float end = place[axis] + direction[axis] * length_m;
        if (end >= box->low[axis] && end <= box->high[axis])
            continue;
        const float above = box->high[axis] - place[axis], below = place[axis] - box->low[axis];
        const float pace = fabsf(direction[axis]);
        direction[axis] = above > below ? pace : -pace;
        length_m = MIN(length_m, ROOM_USED * MAX(above, below) / pace);
    }
    return length_m;
}

/* A path too long for the box is slowed as far as the least speed, and only then ends early. */
static bool draw_drift(const struct placement *placement, const struct birthplaces *birthplaces,
                       struct random *random, struct sphere *sphere)
{
    const struct box *box = &placement->box;
    float speed = random_bell(random, placement->speed_mps.low, placement->speed_mps.high);
    float life_s = placement->lifetime_s;
    const float length_m = speed * life_s;
    float direction[AXIS_COUNT], travel[AXIS_COUNT];
    draw_direction(box, length_m, random, direction);
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        travel[axis] = direction[axis] * length_m;
    draw_place(placement, box, birthplaces, travel, random, sphere);

    const float room_m = fit_in_box(box, sphere->place, length_m, direction);
    if (room_m < length_m) {
        speed = MAX(room_m / life_s, placement->speed_mps.low);
        if (speed * life_s > room_m)
            life_s = room_m / speed;
    }
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        sphere->velocity[axis] = direction[axis] * speed + 0.0f; /* never a negative zero */
    sphere->end_frame = sphere->birth_frame + (int64_t)(life_s * (float)placement->rate_hz);
    return life_s >= LIFE_MIN_S;
}

/* From the box's far face straight to z = 0, and on for as long as box and lifetime allow. */
static void draw_approach(const struct placement *placement, const struct birthplaces *birthplaces,
                          struct random *random, struct sphere *sphere)
{
    struct box face = placement->box;
    const bool from_ahead = face.high[AXIS_Z] >= -face.low[AXIS_Z];
    const float far_z = from_ahead ? face.high[AXIS_Z] : face.low[AXIS_Z];
    const float overrun_m = from_ahead ? -face.low[AXIS_Z] : face.high[AXIS_Z];
    face.low[AXIS_Z] = face.high[AXIS_Z] = far_z;
    draw_place(placement, &face, birthplaces, (float[AXIS_COUNT]){0}, random, sphere);

    const double flight_frames = placement->flight_frames;
    double overrun_frames = 0;
    if (overrun_m > 0)
        overrun_frames = MIN(flight_frames * overrun_m / fabsf(far_z),
                             (double)placement->lifetime_s * placement->rate_hz);
    sphere->velocity[AXIS_X] = sphere->velocity[AXIS_Y] = 0;
    sphere->velocity[AXIS_Z] = (float)((0.0 - far_z) * placement->rate_hz / flight_frames);
    sphere->end_frame = sphere->birth_frame + (int64_t)(flight_frames + overrun_frames);
}

bool placement_draw(const struct placement *placement, const struct birthplaces *birthplaces,
                    struct random *random, struct sphere *sphere)
{
    if (placement->flight_frames > 0)
        draw_approach(placement, birthplaces, random, sphere);
    else if (!draw_drift(placement, birthplaces, random, sphere))
        return false;
    sphere->hull_m = sphere_hull_m(sphere);
    return true;
}

bool placement_is_recent(const struct placement *placement, const struct birthplaces *birthplaces,
                         const float place[AXIS_COUNT])
{
    const int count = MIN(placement->recent, birthplaces->count);
    /* `near` seeks out the last birthplace, so that one does not count. */
    const int newest = placement->distribution == SPAWN_DISTRIBUTION_NEAR ? 1 : 0;
    const float least = placement->recent_distance_m * placement->recent_distance_m;
    for (int age = newest; age < count; age++) {
        const float *other = birthplaces_ago(birthplaces, age);
        const float x = place[AXIS_X] - other[AXIS_X], y = place[AXIS_Y] - other[AXIS_Y],
                    z = place[AXIS_Z] - other[AXIS_Z];
        if (x * x + y * y + z * z < least)
            return true;
    }
    return false;
}

void birthplaces_note(struct birthplaces *birthplaces, const float place[AXIS_COUNT],
                      float radius_m)
{
    memcpy(birthplaces->places[birthplaces->next], place, sizeof birthplaces->places[0]);
    birthplaces->next = (birthplaces->next + 1) % BIRTHPLACES_MAX;
    birthplaces->count = MIN(birthplaces->count + 1, BIRTHPLACES_MAX);
    birthplaces->last_radius_m = radius_m;
}
