/* Times spawning beside a search that tests every sphere, the worst hops, and the default world's
 * day, layers, palette and spawns. Prints a line for each: a name and its figures. */
#include <stdio.h>
#include <time.h>

#include "engine/spawns/broad_phase.h"
#include "engine/spawns/placement.h"
#include "support/world_rig.h"

enum { RATE_HZ = 48000, ROUNDS = 3, SPAWNS_PER_ROUND = 10000 };

#define FILL 0.05f
#define MEAN_VOLUME_M3 7.15f /* of radii on a bell curve from 0.25 to 2 m */

static double cpu_s(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The same exact rule, with no index: along a dense array, and out at the first conflict. */
static bool has_room_among_all(const struct broad_phase *broad_phase, int indices, int own_index,
                               const struct sphere *sphere, float gap_m)
{
    for (int index = 0; index < indices; index++)
        if (index != own_index &&
            !spheres_keep_apart(sphere, &broad_phase->spheres[index], gap_m, broad_phase->frame_s))
            return false;
    return true;
}

/* A steady stream in which each birth replaces the oldest sphere. A spawn is all of it: drawing
 * paths until one is free, and the upkeep of the index. `checksum` shows what was placed. */
static double seconds_per_spawn(int alive, bool indexed, double *checksum)
{
    const float side = cbrtf((float)alive * MEAN_VOLUME_M3 / FILL / 4);
    const struct placement placement = {.box = {{0, 0, 0}, {2 * side, side, 2 * side}},
                                        .speed_mps = {0, 20},
                                        .lifetime_s = 0.4f,
                                        .gap_m = 0.05f,
                                        .rate_hz = RATE_HZ};
    const struct birthplaces none = {0};
    struct random random = random_stream(1, "bench");
    struct broad_phase *broad_phase = calloc(1, sizeof *broad_phase);
    if (!broad_phase)
        abort();
    broad_phase_init(broad_phase, RATE_HZ);
    broad_phase_focus(broad_phase, &placement.box);
    double start = 0;
    for (int i = 0; i < alive + SPAWNS_PER_ROUND; i++) {
        const int index = i % alive;
        if (i == alive)
            start = cpu_s();
        if (indexed && i >= alive)
            broad_phase_remove(broad_phase, index);
        struct sphere sphere = {.birth_frame = (int64_t)(0.4 * RATE_HZ * i / alive),
                                .radius_m = random_bell(&random, 0.25f, 2)};
        while (!placement_draw(&placement, &none, &random, &sphere) ||
               !(indexed ? broad_phase_has_room(broad_phase, &sphere, placement.gap_m)
                         : has_room_among_all(broad_phase, MIN(i, alive), index, &sphere,
                                              placement.gap_m)))
            continue;
        if (indexed)
            broad_phase_add(broad_phase, broad_phase_free_index(broad_phase), i + 1, &sphere);
        else
            broad_phase->spheres[index] = sphere;
        *checksum += sphere.place[AXIS_X];
    }
    const double seconds = (cpu_s() - start) / SPAWNS_PER_ROUND;
    free(broad_phase);
    return seconds;
}

static bool compare_spawns(int alive)
{
    double best[2] = {1, 1}, checksums[2] = {0, 0};
    for (int round = 0; round < ROUNDS; round++)
        for (int peer = 0; peer < 2; peer++) {
            const double seconds = seconds_per_spawn(alive, !peer, &checksums[peer]);
            best[peer] = MIN(best[peer], seconds);
        }
    printf("spawn %d %g %g\n", alive, best[0] * 1e6, best[1] * 1e6);
    return checksums[0] == checksums[1];
}

/* Bursts without end, while the box glides. Long paths are the index's worst case. */
static double worst_flooded_hop_s(float radius_m, float speed_mps)
{
    struct rig *rig = rig_new(1, RATE_HZ, 0);
    rig_set(rig, PARAM_SPAWN_RADIUS_MIN, radius_m);
    rig_set(rig, PARAM_SPAWN_RADIUS_MAX, radius_m);
    rig_set(rig, PARAM_SPAWN_GAP, 0);
    rig_set(rig, PARAM_SPAWN_SPEED_MAX, speed_mps);
    rig_set(rig, PARAM_SPAWN_LIFETIME, 1);
    double worst = 0;
    for (int hop_index = 0; hop_index < 2 * HOPS_PER_SECOND; hop_index++) {
        rig_set(rig, PARAM_SPAWN_BOX_X, (float)hop_index / 100);
        const double start = cpu_s();
        rig_handle_command(rig, COMMAND_SPAWN_BURST, SPHERES_MAX);
        rig_hop(rig);
        const double seconds = cpu_s() - start;
        worst = MAX(worst, seconds);
        rig_drop_events(rig);
    }
    rig_free(rig);
    return worst;
}

/* A whole day of the cycle at 60 frames a second, with a new energy every eight bars. */
static double default_world_share(void)
{
    const int seconds = 1440;
    struct rig *rig = rig_new(1, RATE_HZ, 0);
    rig_start_beats(rig, 120);
    rig->hop.heard.active = true;
    const double start = cpu_s();
    for (int hop_index = 0; hop_index < seconds * HOPS_PER_SECOND; hop_index++) {
        rig->hop.heard.energy = hop_index / (16 * HOPS_PER_SECOND) % 2 ? 1 : 0.3f;
        rig_hop(rig);
        if (hop_index * 60 % HOPS_PER_SECOND < 60) {
            rig_stream(rig);
            rig_drop_events(rig);
        }
    }
    const double share = (cpu_s() - start) / seconds;
    rig_free(rig);
    return share;
}

int main(void)
{
    if (!compare_spawns(1000) || !compare_spawns(SPHERES_MAX)) {
        fputs("the index and the plain search placed different spheres\n", stderr);
        return 1;
    }
    static const float floods[][2] = {{0.05f, 1}, {0.3f, 200}, {0.5f, 60}, {1, 4}, {3, 20}};
    double worst = 0;
    for (int i = 0; i < COUNT_OF(floods); i++) {
        const double seconds = worst_flooded_hop_s(floods[i][0], floods[i][1]);
        worst = MAX(worst, seconds);
    }
    printf("flood %g\ndefault %g\n", worst * 1e3, default_world_share() * 1e3);
    return 0;
}
