/* Crickets. Each closing of the wings draws a file over a scraper and rings the wing for one pulse,
 * whose pitch sags as the stroke slows. Pulses come in chirps, and chirps in bouts, after which
 * another cricket takes that one's turn. Behind them all is a chorus too far off to tell apart. */
#include "mixer/generators/kinds.h"

#define GAIN 0.55f

/* Cricket 0 is the nearest. The further ones join in as the strength rises. */
static void start_bout(struct cricket *cricket, int rank, struct synth *synth)
{
    const bool first = cricket->hz == 0;
    cricket->distance = (1 + 0.8f * (float)rank) * synth_between(synth, 1, 1.4f);
    cricket->gain = GAIN / cricket->distance;
    cricket->balance = synth_between(synth, -0.9f, 0.9f);
    cricket->hz = synth_ratio_between(synth, 4500, 5200);
    cricket->pulse_s = synth_ratio_between(synth, 0.015f, 0.032f);
    cricket->pulses = 3 + random_below(&synth->random, 3);
    cricket->chirp_s = synth_ratio_between(synth, 0.25f, 0.5f);
    cricket->chirps_left = 10 + random_below(&synth->random, 50);
    cricket->wait_s += synth_between(synth, 0, first ? 0.6f : 3);
    if ((float)rank > 2 + 6 * synth->strength)
        cricket->gain = 0;
}

static void start_chirp(struct cricket *cricket, struct synth *synth, float warmth)
{
    cricket->chirps_left--;
    cricket->pulse = 0;
    cricket->pulses_left = cricket->pulses + (int)floorf(synth_between(synth, -0.2f, 1.25f));
    cricket->wait_s += cricket->chirp_s / warmth * synth_between(synth, 0.85f, 1.15f);
    if (random_unit(&synth->random) < 0.07f)
        cricket->wait_s += synth_between(synth, 0.2f, 1);
}

static void add_pulse(struct cricket *cricket, struct synth *synth)
{
    const float effort = MIN(0.55f + 0.25f * (float)cricket->pulse, 1.0f);
    struct ping pulse = {.wait_s = cricket->wait_s,
                         .length_s = cricket->pulse_s * (0.95f + 0.08f * cricket->distance),
                         .attack_s = 0.3f * cricket->pulse_s,
                         .rise = -0.08f,
                         .balance = cricket->balance};
    pulse.hz = cricket->hz * synth_between(synth, 0.99f, 1.01f);
    pulse.gain = cricket->gain * effort * synth_between(synth, 0.75f, 1.2f);
    if (pulse.gain > 0)
        synth_ping(synth, pulse);
    cricket->pulse++;
    cricket->pulses_left--;
    cricket->wait_s += cricket->pulse_s * synth_between(synth, 0.95f, 1.05f);
}

static void sing(struct cricket *cricket, int rank, struct synth *synth, float warmth)
{
    while (cricket->wait_s < synth->step_s) {
        if (cricket->pulses_left > 0)
            add_pulse(cricket, synth);
        else if (cricket->chirps_left > 0)
            start_chirp(cricket, synth, warmth);
        else
            start_bout(cricket, rank, synth);
    }
    cricket->wait_s -= synth->step_s;
}

void crickets_step(struct crickets *crickets, struct synth *synth)
{
    const float warmth =
        0.85f + 0.3f * synth->strength + 0.1f * synth_wander(synth, &crickets->warmth, 0.03f);
    for (int rank = 0; rank < CRICKETS; rank++)
        sing(&crickets->singers[rank], rank, synth, warmth);
    for (int side = 0; side < SIDES; side++) {
        const float low = 1 + 0.5f * synth_wander(synth, &crickets->chorus[side][0], 9);
        const float high = 1 + 0.5f * synth_wander(synth, &crickets->chorus[side][1], 14);
        struct band *bands = synth->bands.wanted[side];
        bands[0] = (struct band){.hz = 4500, .q = 25, .gain = 0.007f * GAIN * low};
        bands[1] = (struct band){.hz = 4900, .q = 20, .gain = 0.005f * GAIN * high};
        bands[2] = (struct band){.hz = 400, .q = 0.3f, .gain = 0.004f * GAIN};
    }
}
