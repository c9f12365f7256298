#include "synth.h"

struct band_player {
    struct filter filter, skirt;
    float gain, gain_step;
    float grain_chance;
};

static void tune_band(struct band_player *player, const struct band *band)
{
    const float q = MAX(band->q, 0.1f), hz = MAX(band->hz, 20);
    filter_tune(&player->filter, hz, q);
    /* One band-pass alone falls too gently above, and leaves a hiss. */
    filter_tune(&player->skirt, hz * (2 + 1 / q), 0.6f);
    player->gain_step = (band->gain * sqrtf(q * TAPE_RATE_HZ / hz) - player->gain) / CONTROL_FRAMES;
    player->grain_chance = band->grains_per_second / TAPE_RATE_HZ;
}

/* Noise of about the same power, smooth or grainy. Most grains are faint, and a few stand out. */
static float excite(const struct band_player *player, struct random *random)
{
    if (player->grain_chance == 0)
        return white(random);
    if (random_unit(random) >= player->grain_chance)
        return 0;
    const float size = white(random);
    return 1.5f * size * size * size / sqrtf(player->grain_chance);
}

static void add_side(struct tape *tape, struct random *random, band_shape *shape,
                     const void *context, int side)
{
    struct band_player players[BANDS_MAX];
    for (int i = 0; i < BANDS_MAX; i++)
        players[i] = (struct band_player){.filter.kind = BAND_PASS, .skirt.kind = LOW_PASS};
    for (int first = 0; first < tape->frames; first += CONTROL_FRAMES) {
        struct band bands[BANDS_MAX] = {{0}};
        int count = 0;
        shape(context, seconds_of(first), side, bands);
        for (; count < BANDS_MAX && bands[count].hz > 0; count++)
            tune_band(&players[count], &bands[count]);
        for (int frame = first; frame < MIN(first + CONTROL_FRAMES, tape->frames); frame++) {
            float sum = 0;
            for (struct band_player *player = players; player < players + count; player++) {
                const float noise = filter_step(&player->filter, excite(player, random));
                player->gain += player->gain_step;
                sum += player->gain * filter_step(&player->skirt, noise);
            }
            tape->samples[frame][side] += sum;
        }
    }
}

void add_bands(struct tape *tape, struct random *random, band_shape *shape, const void *context)
{
    for (int side = 0; side < 2; side++)
        add_side(tape, random, shape, context, side);
}

void add_ping(struct tape *tape, float seconds, struct ping ping, struct pan pan)
{
    const int first = frames_of(seconds), frames = frames_of(6 * ping.decay_s);
    const float decay = decay_over(ping.decay_s);
    const float quickening = ping.hz * ping.rise / (ping.decay_s * TAPE_RATE_HZ);
    float phase = 0, level = 1;
    for (int i = 0; i < frames; i++) {
        tape_add(tape, first + i, pan, level * sine(phase));
        phase_step(&phase, ping.hz + quickening * (float)i);
        level *= decay;
    }
}

struct ping bubble_at(float hz)
{
    const float q = 28;
    return (struct ping){.hz = hz, .decay_s = q / (PI_F * hz), .rise = 0.08f};
}
