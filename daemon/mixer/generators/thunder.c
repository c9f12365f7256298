/* Thunder. Each bend of the lightning's channel is heard as a peal, the further ones later and
 * duller, so that a roll is a crowd of peals that thins out and sinks. A near one starts with a
 * crack. */
#include "mixer/generators/kinds.h"

#define GAIN 0.075f
#define PEAL_S 0.45f

static void start_roll(struct thunder *thunder, struct synth *synth)
{
    thunder->time_s = 0;
    thunder->length_s = synth_between(synth, 8, 14);
    thunder->wait_s = synth_ratio_between(synth, 15, 90);
    thunder->nearness = synth->strength * synth_between(synth, 0.6f, 1);
    for (int side = 0; side < SIDES; side++) {
        thunder->peal[side] = (0.9f + thunder->nearness) * synth_between(synth, 0.8f, 1.2f);
        thunder->heard[side] = 0;
    }
}

static void add_peal(struct thunder *thunder, struct synth *synth)
{
    const float size = synth_ratio_between(synth, 0.15f, 1.3f);
    const float balance = synth_between(synth, -0.6f, 0.6f);
    thunder->peal[0] = hypotf(thunder->peal[0], size * (1 - balance));
    thunder->peal[1] = hypotf(thunder->peal[1], size * (1 + balance));
}

static void set_side(struct thunder *thunder, struct synth *synth, int side)
{
    const float attack_s = lerp(0.03f, 0.003f, sqrtf(thunder->nearness));
    const float left = MAX(1 - thunder->time_s / thunder->length_s, 0.0f);
    const float bright = thunder->nearness * expf(-thunder->time_s / 1.5f);
    thunder->peal[side] *= expf(-synth->step_s / PEAL_S);
    thunder->heard[side] = lerp(thunder->heard[side], 0.25f + thunder->peal[side],
                                1 - expf(-synth->step_s / attack_s));
    const float heard = thunder->heard[side];

    struct band *bands = synth->bands.wanted[side];
    bands[0] = (struct band){.hz = 55, .q = 1, .gain = 0.8f * sqrtf(heard)};
    bands[1] = (struct band){.hz = 80 + 50 * left, .q = 1.4f, .gain = heard};
    bands[2] = (struct band){.hz = 150 + 100 * left + 400 * bright,
                             .q = 1.7f,
                             .gain = heard * (0.4f * left + 0.4f * bright),
                             .grains_per_s = 2000};
    bands[3] = (struct band){
        .hz = 2000, .q = 0.7f, .gain = 0.45f * heard * bright * bright, .grains_per_s = 900};
    for (int i = 0; i < BANDS; i++) {
        const float shake = 1 + 0.4f * synth_wander(synth, &thunder->shake[side][i], 12);
        bands[i].gain *= GAIN * shake * left * sqrtf(left);
    }
}

void thunder_step(struct thunder *thunder, struct synth *synth)
{
    if (thunder->time_s >= thunder->length_s) {
        thunder->wait_s -= synth->step_s * (0.25f + 1.5f * synth->strength);
        if (thunder->wait_s > 0)
            return;
        start_roll(thunder, synth);
    }
    thunder->time_s += synth->step_s;
    for (int peals = synth_events(synth, 1.5f); peals > 0; peals--)
        add_peal(thunder, synth);
    for (int side = 0; side < SIDES; side++)
        set_side(thunder, synth, side);
}
