/* Fire: the flutter of the flames, the hiss of sap, a fine crackle, and now and then the snap of a
 * log, which sets off a flurry of smaller ones. */
#include "mixer/generators/kinds.h"

#define GAIN 0.05f
#define FLURRY_S 0.15f

/* A click, and the ring of the wood after it. */
static void add_crackle(struct synth *synth, float size)
{
    struct ping click = synth_scatter(synth, GAIN * 9 * size);
    click.hz = synth_ratio_between(synth, 1500, 7000);
    click.length_s = (0.002f + 0.01f * size) * synth_between(synth, 0.6f, 1.5f);
    click.noise = synth_between(synth, 0.4f, 0.9f);
    click.balance *= 0.6f;
    synth_ping(synth, click);

    struct ping ring = click;
    ring.gain *= 0.1f;
    ring.length_s *= 8;
    ring.noise = 0.85f;
    synth_ping(synth, ring);
}

void fire_step(struct fire *fire, struct synth *synth)
{
    const float strength = synth->strength;
    const float blaze = 1 + 0.3f * synth_wander(synth, &fire->blaze, 0.25f);
    const float sap = MAX(synth_wander(synth, &fire->sap, 0.6f), 0.0f);
    const float sap_hz = 5000 + 1500 * synth_wander(synth, &fire->sap_hz, 0.3f);
    const float density = blaze * (0.6f + 0.8f * strength) * (1 + 6 * fire->flurry);

    for (int side = 0; side < SIDES; side++) {
        const float flame = blaze * (1 + 0.4f * synth_wander(synth, &fire->flame[side], 6));
        struct band *bands = synth->bands.wanted[side];
        bands[0] = (struct band){.hz = 65, .q = 0.9f, .gain = GAIN * 0.9f * flame};
        bands[1] = (struct band){
            .hz = 250 * flame, .q = 0.5f, .gain = GAIN * (0.12f + 0.15f * strength) * flame};
        bands[2] = (struct band){.hz = sap_hz, .q = 0.6f, .gain = GAIN * (0.04f + 0.06f * sap)};
        bands[3] = (struct band){.hz = 5500,
                                 .q = 0.6f,
                                 .gain = GAIN * 0.07f * sqrtf(density),
                                 .grains_per_s = 200 * density};
    }
    fire->flurry *= expf(-synth->step_s / FLURRY_S);
    for (int crackles = synth_events(synth, 14 * density); crackles > 0; crackles--) {
        const float size = random_unit(&synth->random);
        add_crackle(synth, 0.08f + 0.55f * size * size * size);
    }
    if (synth_events(synth, 0.4f + strength) > 0) {
        fire->flurry = random_unit(&synth->random);
        add_crackle(synth, synth_between(synth, 0.5f, 1));
    }
}
