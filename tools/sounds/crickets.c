/* Crickets. Each closing of the wings draws a file over a scraper and rings the wing for one pulse,
 * whose pitch sags as the stroke slows. Pulses come in chirps, or run on as a trill. */
#include "recipes.h"
#include "synth.h"

static const struct cricket {
    float seconds;
    float hz, sag;
    float rasp; /* 0 is a pure tone, 1 is the teeth alone */
    float pulses_per_second, pulse_share;
    int pulses; /* in a chirp */
    float chirps_per_second;
} crickets[CLIPS_PER_POOL] = {
    {6.0f, 4700, 0.06f, 0.10f, 30, 0.60f, 4, 2.7f},   /* field cricket */
    {7.0f, 2650, 0.03f, 0.03f, 52, 0.70f, 8, 2.1f},   /* tree cricket */
    {5.0f, 4200, 0.08f, 0.14f, 19, 0.45f, 3, 1.6f},   /* house cricket */
    {6.5f, 3300, 0.04f, 0.05f, 44, 0.65f, 70, 0.45f}, /* a long trill */
    {4.5f, 7200, 0.05f, 0.30f, 75, 0.55f, 18, 1.7f},  /* ground cricket */
    {5.5f, 8200, 0.10f, 0.90f, 11, 0.50f, 3, 1.1f},   /* bush cricket */
};

static void add_pulse(struct tape *tape, const struct cricket *cricket, float time, float gain,
                      struct random *random)
{
    const int first = frames_of(time);
    const int frames = frames_of(cricket->pulse_share / cricket->pulses_per_second);
    const float hz = cricket->hz * random_bell(random, 0.99f, 1.01f);
    struct filter wing = filter_of(BAND_PASS, hz, 4), slip = filter_of(LOW_PASS, 500, 0.7f);
    float phase = 0;
    for (int i = 0; i < frames; i++) {
        const float share = (float)i / (float)frames;
        const float level = smoothstep(share / 0.3f) * smoothstep((1 - share) / 0.55f);
        const float jitter = cricket->rasp * filter_step(&slip, white(random));
        phase_step(&phase, hz * (1 + cricket->sag * (0.4f - share * share) + jitter));
        float tone = sine(phase) + 0.05f * level * sine(2 * phase);
        if (hz < TAPE_RATE_HZ / 8.0f)
            tone += 0.025f * level * sine(3 * phase);
        const float teeth = 3 * filter_step(&wing, white(random));
        tape_add(tape, first + i, pan_at(0, gain), level * lerp(tone, teeth, cricket->rasp));
    }
}

static void add_cricket(struct tape *tape, const struct cricket *cricket, float gain,
                        struct random *random)
{
    const float chirp_s = (float)(cricket->pulses + 1) / cricket->pulses_per_second;
    const float quiet_end_s = 0.4f;
    const struct random effort = random_branch(random, random->count);
    float start = random_between(random, 0.03f, 0.4f);
    while (start + chirp_s + quiet_end_s < cricket->seconds) {
        const int pulses = cricket->pulses + (random_unit(random) < 0.2f);
        for (int pulse = 0; pulse < pulses; pulse++) {
            const float time = start + (float)pulse / cricket->pulses_per_second;
            const float warmth = 0.45f + 0.55f * smoothstep(2.5f * (float)pulse / (float)pulses);
            const float level = warmth * (1 + 0.25f * random_drift(&effort, 0.8f * time));
            add_pulse(tape, cricket, time, gain * level * random_bell(random, 0.8f, 1.2f), random);
        }
        start += random_bell(random, 0.85f, 1.15f) / cricket->chirps_per_second;
    }
}

struct tape make_crickets(int index, struct random *random)
{
    static const float neighbour_gains[] = {0.12f, 0.05f, 0.03f};
    struct tape tape = tape_new(crickets[index].seconds);
    tape.mono = true;
    add_cricket(&tape, &crickets[index], 1, random);
    for (int i = 0; i < COUNT_OF(neighbour_gains); i++) {
        struct cricket neighbour = crickets[index];
        neighbour.hz *= random_between(random, 0.92f, 1.08f);
        neighbour.pulses_per_second *= random_between(random, 0.93f, 1.07f);
        neighbour.chirps_per_second *= random_between(random, 0.8f, 1.05f);
        add_cricket(&tape, &neighbour, neighbour_gains[i], random);
    }
    tape_reverberate(&tape, 0.6f, 0.12f);
    tape_fade(&tape, 0.03f, 0.3f);
    tape_set_level(&tape, -32);
    return tape;
}
