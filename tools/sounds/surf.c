/* One wave: it swells, breaks along the shore, runs up as foam, and drains back. */
#include "recipes.h"
#include "synth.h"

static const struct wave {
    float seconds;
    float break_at, break_s;    /* when it breaks, and how long that takes */
    float second_after, second; /* a further break, and its size */
    float crash_hz, boom, foam;
    float shingle; /* pebbles that rattle in the backwash */
    float bubbles_per_second;
    float peel_s; /* the break reaches the right this much later than the left */
} waves[CLIPS_PER_POOL] = {
    {10, 2.6f, 0.50f, 1.3f, 0.5f, 750, 1.0f, 0.30f, 0.00f, 250, 0.45f},  /* ocean roller */
    {6, 1.3f, 0.35f, 1.6f, 0.6f, 1300, 0.2f, 0.35f, 0.00f, 900, -0.20f}, /* lapping */
    {9, 1.9f, 0.25f, 0.7f, 0.4f, 950, 0.7f, 0.30f, 0.30f, 300, 0.15f},   /* on shingle */
    {11, 3.2f, 1.40f, 2.2f, 0.8f, 600, 0.5f, 0.22f, 0.00f, 150, -0.80f}, /* long spiller */
    {8, 1.8f, 0.12f, 0.5f, 0.6f, 520, 1.5f, 0.42f, 0.08f, 600, 0.05f},   /* against rocks */
    {8, 2.0f, 0.80f, 1.9f, 0.3f, 1100, 0.3f, 0.55f, 0.03f, 450, -0.40f}, /* on flat sand */
};

struct shore {
    const struct wave *wave;
    struct random churn;
};

/* Rises to its height at time 0, and dies away after. */
static float surge(float time, float rise_s, float fall_s)
{
    return time < 0 ? smoothstep(1 + time / rise_s) : expf(-time / fall_s);
}

static float breaking(const struct wave *wave, float time, float fall_s)
{
    return surge(time, wave->break_s, fall_s) +
           wave->second * surge(time - wave->second_after, wave->break_s, fall_s);
}

static void surf_shape(const void *context, float seconds, int side, struct band bands[BANDS_MAX])
{
    const struct shore *shore = context;
    const struct wave *wave = shore->wave;
    const float time = seconds - wave->break_at - wave->peel_s * ((float)side - 0.5f);
    const float after = wave->seconds - wave->break_at;
    float churn[3];
    for (int i = 0; i < COUNT_OF(churn); i++)
        churn[i] = 1 + 0.3f * random_drift(&shore->churn, 1000 * (2 * i + side) + 4 * seconds) +
                   0.2f * random_drift(&shore->churn, 1000 * (2 * i + side) + 500 + 17 * seconds);
    const float swell = surge(time, wave->break_at, 0.35f * after);
    const float crash = breaking(wave, time, 0.16f * after);
    const float foam = surge(time - 0.15f * after, 0.25f * after, 0.3f * after);
    const float backwash = surge(time - 0.6f * after, 0.35f * after, 0.2f * after);

    bands[0] = (struct band){90, 0.7f, 0.6f * wave->boom * breaking(wave, time, 0.6f) * churn[0]};
    bands[1] = (struct band){180 + 200 * swell, 0.6f, 0.4f * swell};
    bands[2] = (struct band){wave->crash_hz * (0.7f + 0.5f * crash), 0.5f, crash * churn[1]};
    bands[3] = (struct band){3000, 0.4f, 0.33f * crash * crash * churn[2], 6000};
    bands[4] = (struct band){2200 + 3500 * CLAMP(time / after, 0, 1), 0.5f,
                             0.7f * wave->foam * foam, 3000 + 15000 * foam};
    bands[5] = (struct band){2400, 1.6f, (0.02f + wave->shingle) * backwash * churn[0], 500};
}

static void add_bubbles(struct tape *tape, const struct wave *wave, struct random *random)
{
    float time = 0;
    while ((time += random_wait(random, wave->bubbles_per_second)) < wave->seconds) {
        const float stir = 0.06f + breaking(wave, time - wave->break_at, 1.5f);
        const float hz = random_hz(random, 350, 5000), size = powf(random_unit(random), 4);
        const struct pan pan = pan_at(white(random), 1.3f * stir * size);
        add_ping(tape, time, bubble_at(hz), pan);
    }
}

struct tape make_surf(int index, struct random *random)
{
    const struct shore shore = {&waves[index], random_branch(random, 0)};
    struct tape tape = tape_new(shore.wave->seconds);
    add_bubbles(&tape, shore.wave, random);
    add_bands(&tape, random, surf_shape, &shore);
    tape_fade(&tape, 0.8f, 0.3f * shore.wave->seconds);
    tape_set_level(&tape, -25);
    return tape;
}
