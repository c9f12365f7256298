/* Wind. Everything follows one gusting speed: the rumble, the rush, the pitch of the tones that
 * branches and wires shed, and the rustle of leaves. */
#include "recipes.h"
#include "synth.h"

static const struct wind {
    float seconds;
    float gusts_per_second, gustiness;
    float rush_hz;
    float howl_hz, howl_q, howl;
    float leaves;
} winds[CLIPS_PER_POOL] = {
    {12, 0.30f, 0.30f, 420, 380, 5, 0.35f, 0.05f},  /* open moor */
    {11, 0.45f, 0.35f, 600, 300, 3, 0.15f, 0.42f},  /* broad leaves */
    {13, 0.35f, 0.35f, 330, 540, 22, 0.85f, 0.02f}, /* round a corner */
    {12, 0.22f, 0.25f, 950, 700, 2, 0.30f, 0.12f},  /* pines */
    {10, 0.70f, 0.40f, 380, 250, 9, 0.60f, 0.16f},  /* squall */
    {14, 0.26f, 0.28f, 260, 860, 40, 0.45f, 0.07f}, /* fence wire */
};

struct weather {
    const struct wind *wind;
    struct random gusts, eddies;
};

static void wind_shape(const void *context, float seconds, int side, struct band bands[BANDS_MAX])
{
    const struct weather *weather = context;
    const struct wind *wind = weather->wind;
    /* A gust crosses from left to right. */
    const float time = (seconds + 0.35f * (float)(1 - side)) * wind->gusts_per_second;
    const float gust = 0.75f * random_drift(&weather->gusts, time) +
                       0.35f * random_drift(&weather->gusts, 100 + 2.7f * time) +
                       0.12f * random_drift(&weather->gusts, 200 + 8.3f * time);
    const float speed = 1 + wind->gustiness * gust, force = speed * sqrtf(speed);
    const float buffet = random_drift(&weather->eddies, 100 * side + 5 * seconds);
    const float flutter = random_drift(&weather->eddies, 1000 * (side + 1) + 11 * seconds);
    const float turn = 0.5f + 0.5f * random_drift(&weather->eddies, 5000 + 0.4f * seconds);
    const float howl_hz = wind->howl_hz * (0.35f + 0.65f * speed);

    bands[0] = (struct band){85 * speed, 0.8f, 0.55f * force * (1 + 0.4f * buffet)};
    bands[1] = (struct band){wind->rush_hz * speed, 0.7f, force};
    bands[2] = (struct band){howl_hz, wind->howl_q, wind->howl * force * (1.2f - 0.6f * turn)};
    bands[3] = (struct band){1.63f * howl_hz, wind->howl_q, 0.5f * wind->howl * force * turn};
    bands[4] = (struct band){3200 * sqrtf(speed), 0.7f,
                             wind->leaves * force * force * (1 + 0.3f * flutter), 9000 * speed};
}

struct tape make_wind(int index, struct random *random)
{
    const struct weather weather = {&winds[index], random_branch(random, 0),
                                    random_branch(random, 1)};
    struct tape tape = tape_new(weather.wind->seconds);
    add_bands(&tape, random, wind_shape, &weather);
    tape_set_level(&tape, -26);
    tape_fade(&tape, 0.01f, 0.01f);
    return tape;
}
