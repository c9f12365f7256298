/* Wind. Everything follows one gusting speed: the rumble, the rush, the tone that branches and
 * wires shed, and the rustle of leaves. */
#include "mixer/generators/kinds.h"

#define GAIN 0.045f

void wind_step(struct wind *wind, struct synth *synth)
{
    const float strength = synth->strength;
    float gust = 0.18f * synth_wander(synth, &wind->lull, 0.04f);
    gust += 0.28f * synth_wander(synth, &wind->gust, 0.2f + 0.25f * strength);
    gust += 0.10f * synth_wander(synth, &wind->flurry, 0.7f + strength);
    const float leaves = 0.13f + 0.1f * synth_wander(synth, &wind->ground, 0.02f);
    const float howl = (0.2f + 0.6f * strength) * (1 + synth_wander(synth, &wind->edge, 0.12f));
    const float howl_hz = 520 + 170 * synth_wander(synth, &wind->edge_hz, 0.05f);

    for (int side = 0; side < SIDES; side++) {
        const float speed = 1 + gust + 0.08f * synth_wander(synth, &wind->eddy[side], 0.8f);
        const float force = GAIN * speed * sqrtf(speed), pace = speed * (0.7f + 0.6f * strength);
        const float buffet = 1 + 0.5f * synth_wander(synth, &wind->buffet[side], 5);
        const float flutter = 1 + 0.3f * synth_wander(synth, &wind->flutter[side], 11);
        struct band *bands = synth->bands.wanted[side];
        bands[0] = (struct band){.hz = 90 * pace, .q = 0.8f, .gain = 0.6f * force * buffet};
        bands[1] = (struct band){.hz = 400 * pace, .q = 1.7f, .gain = force};
        bands[2] = (struct band){
            .hz = howl_hz * (0.35f + 0.65f * pace), .q = 14, .gain = howl * force * speed};
        bands[3] = (struct band){.hz = 3000 * sqrtf(pace),
                                 .q = 0.7f,
                                 .gain = leaves * force * speed * flutter,
                                 .grains_per_s = 9000 * pace};
    }
}
