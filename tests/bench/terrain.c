/* Times the terrain beside its peers, and prints a name and nanoseconds on each line. Rounds of all
 * the jobs alternate and each is printed, so that a job can be set beside its peer of the same
 * round. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/numbers.h"
#include "support/camera_rig.h"
#include "terrain/chunk.h"
#include "terrain/survey.h"

#if __has_include(<stb/stb_perlin.h>) && !defined(__clang_analyzer__)
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>
#define HAVE_STB_PERLIN 1
#endif

enum { ROUNDS = 60, OCTAVES = 4, BLOCKS = 256, CHUNKS = 4, STREAM_RATE = 60 };

struct bench {
    struct octave octaves[OCTAVES];
    struct places places[BLOCKS];
    struct survey survey;
    struct points points[CHUNKS];
    struct triangles triangles;
    struct camera_rig *rig;
    volatile float result;
};

static void perlin_with(struct bench *bench, __typeof__(noise_perlin) *perlin)
{
    float sums[PLACES_MAX];
    for (int block = 0; block < BLOCKS; block++) {
        perlin(bench->octaves, OCTAVES, &bench->places[block], sums);
        bench->result = sums[0];
    }
}

static void perlin(struct bench *bench)
{
    perlin_with(bench, noise_perlin);
}

static void perlin_portable(struct bench *bench)
{
    perlin_with(bench, noise_perlin_portable);
}

#ifdef HAVE_STB_PERLIN
static void perlin_stb(struct bench *bench)
{
    for (const struct places *places = bench->places; places < bench->places + BLOCKS; places++)
        for (int i = 0; i < PLACES_MAX; i++)
            bench->result = stb_perlin_fbm_noise3((float)places->x[i], 0, (float)places->z[i], 2,
                                                  0.5f, OCTAVES);
}
#endif

static void take(void *context, const struct message *message)
{
    ((struct bench *)context)->result = (float)message->count;
}

static void chunk(struct bench *bench)
{
    struct error error;
    for (int row = 0; row < CHUNKS; row++)
        if (!survey_chunk(&bench->survey, 1, row, take, bench, &error))
            abort();
}

/* The same points and the same options as in the chunks. */
static void qhull(struct bench *bench)
{
    struct error error;
    for (int row = 0; row < CHUNKS; row++)
        if (!delaunay_triangulate(&bench->points[row], &bench->triangles, &error))
            abort();
}

static void camera_second(struct bench *bench)
{
    for (int hop_index = 0; hop_index < HOPS_PER_SECOND; hop_index++) {
        camera_rig_step(bench->rig, 1);
        if (hop_index * STREAM_RATE % HOPS_PER_SECOND < STREAM_RATE)
            camera_rig_stream(bench->rig);
    }
}

static void camera_refresh(struct bench *bench)
{
    for (int hop_index = 0; hop_index < HOPS_PER_SECOND; hop_index++)
        camera_rig_set(bench->rig, PARAM_TERRAIN_SPEED, 8);
}

static const struct {
    const char *name;
    void (*run)(struct bench *bench);
    int units;
} jobs[] = {
    {"perlin", perlin, BLOCKS *PLACES_MAX},
    {"perlin_portable", perlin_portable, BLOCKS *PLACES_MAX},
#ifdef HAVE_STB_PERLIN
    {"stb_perlin", perlin_stb, BLOCKS *PLACES_MAX},
#endif
    {"chunk", chunk, CHUNKS},
    {"qhull", qhull, CHUNKS},
    {"camera_second", camera_second, 1},
    {"camera_refresh", camera_refresh, HOPS_PER_SECOND},
};

static void prepare(struct bench *bench)
{
    struct random random = random_stream(1, "bench");
    for (int i = 0; i < OCTAVES; i++)
        bench->octaves[i] = octave_draw(&random, 1 << i, 1.0f / (float)(1 << i));
    for (int block = 0; block < BLOCKS; block++) {
        bench->places[block].count = PLACES_MAX;
        for (int i = 0; i < PLACES_MAX; i++) {
            bench->places[block].x[i] = 0.013 * i;
            bench->places[block].z[i] = 0.013 * block;
        }
    }
    bench->rig = camera_rig_new(1, TERRAIN_SHAPE_FLIGHT);
    bench->survey.land = *bench->rig->hop.camera.land;
    bench->survey.land.points = 1000;
    for (int row = 0; row < CHUNKS; row++)
        points_scatter(&bench->points[row], &bench->survey.land, 1, row);
}

static double cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(void)
{
    static struct bench bench;
    prepare(&bench);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < COUNT_OF(jobs); i++) {
            const double start = cpu_ns();
            jobs[i].run(&bench);
            printf("%s %.2f\n", jobs[i].name, (cpu_ns() - start) / jobs[i].units);
        }
    }
    camera_rig_free(bench.rig);
    return 0;
}
