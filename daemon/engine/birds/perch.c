#include "engine/birds/perch.h"

#include <string.h>

#include "base/numbers.h"
#include "engine/surroundings.h"

enum { TRIES = 4 };

#define OVERHEAD_DEGREES 45.0f
/* Birds that like it lower than this keep to the ground and the bushes. */
#define GROUND_LEVEL 0.2f
#define BUSH_HEIGHT_M 1.5f
#define CROWN_FROM 0.35f /* of a tree's height */
#define SAME_TREE_M 0.25f
#define CLEARANCE_M 2.0f /* of a bird on the wing, above the ground */
#define FARTHEST_M 1e12

static float length(const float place[3])
{
    return sqrtf(place[0] * place[0] + place[1] * place[1] + place[2] * place[2]);
}

/* False if the perch is gone: the land has changed under its tree, or risen into its air. */
static bool locate(const struct perch *perch, const struct hop *hop, float reach_m, float place[3])
{
    const bool flying = perch->kind == PERCH_AIR;
    place[0] = (float)(perch->x_m - (flying ? 0 : hop->camera.x_m));
    place[2] = (float)(perch->z_m - (flying ? 0 : hop->camera.z_m));
    if (perch->kind == PERCH_NONE || hypotf(place[0], place[2]) > reach_m)
        return false;

    if (perch->kind == PERCH_TREE) {
        struct tree tree;
        if (!surroundings_tree(hop, place[0], place[2], SAME_TREE_M, &tree))
            return false;
        place[1] = tree.foot[1] + perch->height * tree.height_m;
        return true;
    }
    const float ground_m = surroundings_ground_m(hop, place[0], place[2]);
    place[1] = flying ? perch->height : ground_m + perch->height;
    return place[1] >= ground_m;
}

static bool suits(const struct perch *perch, const struct perch_wish *wish, const struct hop *hop,
                  float place[3])
{
    /* Rounding must not dislodge a bird that was put right at a limit. */
    const float slack = 1.001f;
    if (!locate(perch, hop, wish->away.high * slack, place))
        return false;
    const float distance_m = length(place);
    return distance_m * slack >= wish->away.low && distance_m <= wish->away.high * slack &&
           (!wish->overhead ||
            place[1] >= distance_m * sinf(OVERHEAD_DEGREES * RADIANS_PER_DEGREE));
}

/* A point in the air at any bearing, between two angles above the horizon. */
static struct perch draw_air(const struct perch_wish *wish, struct random *random,
                             struct range degrees)
{
    const float bearing = random_between(random, 0, 2 * PI_F);
    const float angle = random_between(random, degrees.low, degrees.high) * RADIANS_PER_DEGREE;
    const float distance_m = lerp(wish->away.low, wish->away.high, random_bell(random, 0, 0.8f));
    return (struct perch){.kind = PERCH_AIR,
                          .x_m = distance_m * cosf(angle) * sinf(bearing),
                          .z_m = distance_m * cosf(angle) * cosf(bearing),
                          .height = distance_m * sinf(angle)};
}

static struct range wished_degrees(const struct perch_wish *wish)
{
    return wish->overhead ? (struct range){OVERHEAD_DEGREES + 5, 85} : (struct range){-5, 35};
}

static bool is_over_sea(const struct perch *air, const struct hop *hop)
{
    float coast[3];
    return surroundings_coast(hop, coast) &&
           surroundings_ground_m(hop, (float)air->x_m, (float)air->z_m) <= coast[1];
}

/* The ground or the tree that is under or near a point in the air. */
static struct perch alight(const struct perch *air, const struct perch_wish *wish,
                           const struct hop *hop, struct random *random)
{
    const float chance = random_unit(random);
    if (!wish->overhead && wish->level < GROUND_LEVEL && !is_over_sea(air, hop))
        return (struct perch){.kind = PERCH_GROUND,
                              .x_m = hop->camera.x_m + air->x_m,
                              .z_m = hop->camera.z_m + air->z_m,
                              .height = chance * chance * BUSH_HEIGHT_M};
    struct tree tree;
    if (!surroundings_tree(hop, (float)air->x_m, (float)air->z_m, wish->away.high / 3, &tree))
        return (struct perch){PERCH_NONE};
    const float level = wish->overhead ? 1 : wish->level;
    return (struct perch){.kind = PERCH_TREE,
                          .x_m = hop->camera.x_m + tree.foot[0],
                          .z_m = hop->camera.z_m + tree.foot[2],
                          .height = lerp(CROWN_FROM, 1, level * lerp(0.8f, 1, chance))};
}

/* Changes nothing unless it finds a place to land. */
static bool land(struct perch *perch, const struct perch_wish *wish, const struct hop *hop,
                 struct random *random, float place[3])
{
    for (int i = 0; i < TRIES; i++) {
        const struct perch air = draw_air(wish, random, wished_degrees(wish));
        const struct perch below = alight(&air, wish, hop, random);
        float there[3];
        if (suits(&below, wish, hop, there)) {
            *perch = below;
            memcpy(place, there, sizeof there);
            return true;
        }
    }
    return false;
}

static void take_wing(struct perch *perch, const struct perch_wish *wish, const struct hop *hop,
                      struct random *random, float place[3])
{
    for (int i = 0; i < TRIES; i++) {
        *perch = draw_air(wish, random, wished_degrees(wish));
        if (suits(perch, wish, hop, place))
            return;
    }
    /* The listener is walled in, or under the ground: come as near overhead as the land allows. */
    *perch = draw_air(wish, random, (struct range){85, 90});
    place[0] = (float)perch->x_m;
    place[2] = (float)perch->z_m;
    const float ground_m = surroundings_ground_m(hop, place[0], place[2]);
    place[1] = perch->height >= ground_m ? perch->height : ground_m + CLEARANCE_M;
}

struct source perch_settle(struct perch *perch, const struct perch_wish *wish,
                           const struct hop *hop, struct random *random)
{
    struct source source = {0};
    const bool content = suits(perch, wish, hop, source.place);
    /* A bird on the wing goes on looking, or in the end every bird of a flight would be. */
    const bool looks = !content || perch->kind == PERCH_AIR;
    if (looks && !land(perch, wish, hop, random, source.place) && !content)
        take_wing(perch, wish, hop, random, source.place);
    source.grounded = perch->kind != PERCH_AIR;
    return source;
}

void perch_save(const struct perch *perch, struct archive *archive)
{
    archive_put_number(archive, perch->kind);
    archive_put_number(archive, perch->x_m);
    archive_put_number(archive, perch->z_m);
    archive_put_number(archive, perch->height);
}

void perch_load(struct perch *perch, struct record *record)
{
    perch->kind = (enum perch_kind)record_number(record, PERCH_NONE, PERCH_AIR, PERCH_NONE);
    perch->x_m = record_number(record, -FARTHEST_M, FARTHEST_M, 0);
    perch->z_m = record_number(record, -FARTHEST_M, FARTHEST_M, 0);
    perch->height = (float)record_number(record, -FARTHEST_M, FARTHEST_M, 0);
}
