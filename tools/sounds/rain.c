/* Rain: a wash of far drops, a patter of nearer ones, and single drops close by, which ring on
 * what they strike or leave a bubble in a puddle. */
#include "recipes.h"
#include "synth.h"

static const struct rain {
    float seconds;
    float wash_hz, roar;
    float patter_hz, patter_per_second, patter;
    float tap_hz, tap_s, taps_per_second;
    float drips_per_second;
} rains[CLIPS_PER_POOL] = {
    {10, 4200, 0.25f, 3000, 2500, 0.8f, 2200, 0.0008f, 30, 1},   /* steady, on grass */
    {11, 3000, 0.20f, 1900, 700, 1.2f, 1300, 0.0016f, 55, 0.5f}, /* on broad leaves */
    {9, 5000, 0.20f, 3800, 1500, 0.8f, 2800, 0.0006f, 20, 22},   /* into puddles */
    {10, 2400, 0.65f, 2200, 9000, 0.7f, 1600, 0.0010f, 40, 3},   /* downpour */
    {12, 6500, 0.12f, 5200, 900, 1.0f, 3600, 0.0005f, 12, 4},    /* drizzle */
    {10, 3400, 0.35f, 1400, 1100, 0.9f, 650, 0.0040f, 35, 2},    /* on canvas */
};

struct shower {
    const struct rain *rain;
    struct random swell;
};

static void rain_shape(const void *context, float seconds, int side, struct band bands[BANDS_MAX])
{
    const struct shower *shower = context;
    const struct rain *rain = shower->rain;
    const float swell = 1 + 0.14f * random_drift(&shower->swell, 0.35f * seconds + 0.2f * side);
    bands[0] = (struct band){0.7f * rain->wash_hz, 0.45f, 0.9f * swell};
    bands[1] = (struct band){420, 0.4f, 1.6f * rain->roar * swell};
    bands[2] = (struct band){rain->patter_hz, 0.9f, 0.7f * rain->patter, rain->patter_per_second};
    bands[3] =
        (struct band){2.4f * rain->patter_hz, 0.7f, 0.35f * rain->patter, rain->patter_per_second};
}

/* Drops fall evenly over the ground, so most are far and faint. */
static struct pan drop_pan(struct random *random, float nearest_gain)
{
    const float distance = sqrtf(random_between(random, 1, 60));
    return pan_at(white(random), nearest_gain / distance);
}

static void add_taps(struct tape *tape, const struct rain *rain, struct random *random)
{
    float time = 0;
    while ((time += random_wait(random, rain->taps_per_second)) < rain->seconds) {
        const struct pan pan = drop_pan(random, 11);
        const float hz = random_hz(random, rain->tap_hz / 1.7f, rain->tap_hz * 1.7f);
        add_ping(tape, time, (struct ping){hz, rain->tap_s}, pan);
        add_ping(tape, time, (struct ping){2.3f * hz, rain->tap_s / 3}, pan);
    }
}

static void add_drips(struct tape *tape, const struct rain *rain, struct random *random)
{
    float time = 0;
    while ((time += random_wait(random, rain->drips_per_second)) < rain->seconds) {
        const struct pan pan = drop_pan(random, 8);
        add_ping(tape, time, bubble_at(random_hz(random, 900, 4500)), pan);
    }
}

struct tape make_rain(int index, struct random *random)
{
    const struct shower shower = {&rains[index], random_branch(random, 0)};
    struct tape tape = tape_new(shower.rain->seconds);
    add_taps(&tape, shower.rain, random);
    add_drips(&tape, shower.rain, random);
    tape_reverberate(&tape, 0.5f, 0.3f);
    add_bands(&tape, random, rain_shape, &shower);
    tape_set_level(&tape, -30);
    tape_fade(&tape, 0.01f, 0.01f);
    return tape;
}
