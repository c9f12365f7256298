/* Rain: a wash of far drops, a patter of nearer ones, and single drops close by, which slap on
 * what they strike or leave a bubble in a puddle. */
#include "mixer/generators/kinds.h"

#define GAIN 0.032f

/* Drops fall evenly over the ground, so most are far and faint. */
static float drop_gain(struct synth *synth)
{
    return GAIN * 16 / sqrtf(synth_between(synth, 1, 50));
}

static void add_drop(struct synth *synth, float ground_hz)
{
    struct ping drop = synth_scatter(synth, drop_gain(synth));
    drop.hz = ground_hz * synth_ratio_between(synth, 0.4f, 2.5f);
    drop.length_s = synth_between(synth, 0.002f, 0.008f);
    drop.noise = synth_between(synth, 0.3f, 0.8f);
    synth_ping(synth, drop);
}

void rain_step(struct rain *rain, struct synth *synth)
{
    const float strength = synth->strength;
    const float shower = 1 + 0.15f * synth_wander(synth, &rain->shower, 0.07f);
    const float ground_hz = 1900 + 300 * synth_wander(synth, &rain->ground, 0.02f);
    const float density = shower * (0.2f + 1.6f * strength);

    for (int side = 0; side < SIDES; side++) {
        const float gain = GAIN * (shower + 0.08f * synth_wander(synth, &rain->sheet[side], 0.4f));
        struct band *bands = synth->bands.wanted[side];
        bands[0] = (struct band){.hz = 300, .q = 0.4f, .gain = gain * (0.4f + 0.4f * strength)};
        bands[1] = (struct band){.hz = 2500, .q = 0.35f, .gain = gain * (0.6f + 0.4f * strength)};
        bands[2] = (struct band){
            .hz = 0.7f * ground_hz, .q = 0.8f, .gain = 0.7f * gain, .grains_per_s = 500 * density};
        bands[3] = (struct band){
            .hz = 2.6f * ground_hz, .q = 0.7f, .gain = 0.7f * gain, .grains_per_s = 900 * density};
    }
    for (int drops = synth_events(synth, 45 * density); drops > 0; drops--)
        add_drop(synth, ground_hz);
    for (int drips = synth_events(synth, 1.5f * density); drips > 0; drips--) {
        const float hz = synth_ratio_between(synth, 1200, 4500);
        synth_bubble(synth, hz, 0.4f * drop_gain(synth));
    }
}
