/* The clips of the installed pools: a few seconds each of the daemon's generators. */
#include <assert.h>

#include "base/numbers.h"
#include "mixer/generators/generator.h"
#include "recipes.h"

struct take {
    float seconds; /* a pool's seeded timing follows from this, so it must not change */
    float strength, pitch;
};

/* Beds are even from end to end. The others come out of silence and go back into it. */
// clang-format off
static const struct recipe {
    float rms_db, fade_in_s, fade_out_s;
    bool mono;
    struct take takes[CLIPS_PER_POOL];
} recipes[] = {
    [POOL_GENERATOR_WIND] = {.rms_db = -26, .fade_in_s = 0.01f, .fade_out_s = 0.01f, .takes = {
        {12, 0.4f, 1}, {11, 0.3f, 1.4f}, {13, 0.8f, 0.8f},
        {12, 0.2f, 1.9f}, {10, 1, 1}, {14, 0.5f, 0.65f}}},
    [POOL_GENERATOR_RAIN] = {.rms_db = -30, .fade_in_s = 0.01f, .fade_out_s = 0.01f, .takes = {
        {10, 0.5f, 1}, {11, 0.3f, 0.7f}, {9, 0.7f, 1.3f},
        {10, 1, 0.8f}, {12, 0.25f, 1.5f}, {10, 0.7f, 0.5f}}},
    [POOL_GENERATOR_SURF] = {.rms_db = -25, .fade_in_s = 1, .fade_out_s = 3, .takes = {
        {10, 1, 0.7f}, {6, 0.2f, 1.7f}, {9, 0.5f, 1.1f},
        {11, 0.9f, 0.55f}, {8, 0.6f, 1.35f}, {8, 0.5f, 0.87f}}},
    [POOL_GENERATOR_CRICKETS] = {.rms_db = -32, .fade_in_s = 0.2f, .fade_out_s = 0.5f, .mono = true,
        .takes = {
        {6, 0.3f, 1}, {7, 0.5f, 0.92f}, {5, 0.1f, 0.96f},
        {6.5f, 0.8f, 1.04f}, {4.5f, 0.4f, 1.12f}, {5.5f, 0.2f, 1.08f}}},
};
// clang-format on

static void record(struct tape *tape, struct generator *generator, const struct take *take)
{
    float left[GENERATOR_FRAMES_MAX], right[GENERATOR_FRAMES_MAX];
    for (int first = 0; first < tape->frames; first += GENERATOR_FRAMES_MAX) {
        generator_run(generator, take->strength, take->pitch, left, right, GENERATOR_FRAMES_MAX);
        for (int i = 0; i < MIN(tape->frames - first, GENERATOR_FRAMES_MAX); i++) {
            const float middle = (left[i] + right[i]) / 2;
            tape->samples[first + i][0] = tape->mono ? middle : left[i];
            tape->samples[first + i][1] = tape->mono ? middle : right[i];
        }
    }
}

struct tape make_clip(enum POOL_GENERATOR kind, int index, struct random *random)
{
    assert((int)kind < COUNT_OF(recipes) && index < CLIPS_PER_POOL);
    const struct recipe *recipe = &recipes[kind];
    const struct take *take = &recipe->takes[index];
    _Alignas(64) unsigned char room[GENERATOR_BYTES_MAX];
    struct generator *generator = (void *)room;
    generator_start(generator, kind, random_bits(random), take->strength, TAPE_RATE_HZ);

    struct tape tape = tape_new(take->seconds);
    tape.mono = recipe->mono;
    record(&tape, generator, take);
    tape_fade(&tape, recipe->fade_in_s, recipe->fade_out_s);
    tape_set_level(&tape, recipe->rms_db);
    return tape;
}
