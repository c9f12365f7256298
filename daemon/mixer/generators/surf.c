/* Surf: the floor of a far sea, and waves that overlap on it. Each swells, breaks along the shore,
 * runs up as foam and drains back, in a shape that is drawn for it alone. They come in sets. */
#include "mixer/generators/kinds.h"

#define GAIN 0.1f

/* What the waves add up to, on one side. */
struct water {
    float boom, swell, crash, foam;
    float crash_hz; /* weighted by the crash */
};

static void start_wave(struct surf *surf, struct synth *synth, float set)
{
    struct wave *wave = &surf->waves[surf->next];
    surf->next = (surf->next + 1) % WAVES;
    wave->size = (1 + 0.25f * set) * synth_ratio_between(synth, 0.6f, 1.3f);
    wave->swell_s = synth_between(synth, 1.8f, 3.2f);
    wave->time_s = -wave->swell_s;
    wave->break_s = synth_ratio_between(synth, 0.4f, 1.4f);
    wave->fall_s = synth_between(synth, 1.1f, 2.2f);
    wave->crash_hz = synth_ratio_between(synth, 550, 1100);
    wave->boom = (0.5f + synth->strength) * synth_between(synth, 0.4f, 1.2f);
    wave->foam = synth_ratio_between(synth, 0.6f, 1.4f);
    wave->second_after_s = synth_between(synth, 0.6f, 2.4f);
    wave->second = synth_between(synth, 0, 0.7f);
    wave->peel_s = synth_between(synth, -0.8f, 0.8f);
    surf->wait_s = (0.85f + 0.3f * synth->strength) * synth_between(synth, 5, 10);
}

static void add_wave(struct water *water, const struct wave *wave, int side)
{
    const float time_s = wave->time_s - wave->peel_s * ((float)side - 0.5f);
    /* It fades in and out whole, so that neither its start nor its replacement is a step. */
    const float size = wave->size * smoothstep((wave->time_s + wave->swell_s) / 0.5f) *
                       smoothstep((16 - wave->time_s) / 4);
    if (size == 0)
        return;
    const float crash =
        surge(time_s, wave->break_s, wave->fall_s) +
        wave->second * surge(time_s - wave->second_after_s, wave->break_s, wave->fall_s);
    water->boom += size * wave->boom * crash * crash;
    water->swell += size * surge(time_s, wave->swell_s, 1.5f * wave->fall_s);
    water->crash += size * crash;
    water->crash_hz += size * crash * wave->crash_hz;
    water->foam += size * wave->foam * surge(time_s - wave->fall_s, 1.5f * wave->fall_s, 2.2f);
}

static void set_side(struct surf *surf, struct synth *synth, int side)
{
    const float sea = 0.2f + 0.05f * synth_wander(synth, &surf->far[side], 0.25f);
    struct water water = {.boom = sea, .swell = 2 * sea, .crash = sea, .foam = 0.6f * sea};
    water.crash_hz = 700 * sea;
    for (int i = 0; i < WAVES; i++)
        add_wave(&water, &surf->waves[i], side);

    struct band *bands = synth->bands.wanted[side];
    bands[0] = (struct band){.hz = 100, .q = 0.7f, .gain = 0.45f * water.boom};
    bands[1] = (struct band){.hz = 260 + 120 * water.swell, .q = 0.7f, .gain = 0.5f * water.swell};
    bands[2] = (struct band){.hz = water.crash_hz / water.crash * (0.8f + 0.4f * water.crash),
                             .q = 0.5f,
                             .gain = 0.7f * water.crash};
    bands[3] =
        (struct band){.hz = 3200, .q = 0.45f, .gain = 0.3f * water.foam, .grains_per_s = 12000};
    for (int i = 0; i < BANDS; i++)
        bands[i].gain *= GAIN * (1 + 0.2f * synth_wander(synth, &surf->churn[side][i], 5));
}

void surf_step(struct surf *surf, struct synth *synth)
{
    const float set = synth_wander(synth, &surf->set, 0.025f);
    surf->wait_s -= synth->step_s;
    if (surf->wait_s <= 0)
        start_wave(surf, synth, set);
    for (int i = 0; i < WAVES; i++)
        surf->waves[i].time_s += synth->step_s;
    for (int side = 0; side < SIDES; side++)
        set_side(surf, synth, side);
}
