#include "analysis/front_end.h"

enum { LOW_PASS = DRUM_COUNT };

static const float WORK_RATE_MAX_HZ = 32000, LOW_RATE_HZ = 4000;
static const float OFFSET_SHARE = 0.04f; /* a hop; this blocks what is below 1.3 Hz */

/* The odd taps of a half-band low-pass, from the centre out: a sinc under a Kaiser window. */
static const float HALVER_TAPS[] = {0.31086f, -0.08632f, 0.03515f, -0.01306f, 0.00337f};

/* Each filter's two sections: a corner in Hz, negative for a high-pass, and a Q. */
static const struct {
    float corner_hz, q;
} FILTERS[4][2] = {
    [DRUM_KICK] = {{140, 0.54f}, {140, 1.31f}},
    [DRUM_SNARE] = {{-1100, 0.71f}, {5000, 0.71f}},
    [DRUM_HAT] = {{-9200, 0.54f}, {-9200, 1.31f}},
    [LOW_PASS] = {{1500, 0.54f}, {1500, 1.31f}},
};

static const float BASS_CENTRES_HZ[BASS_BANDS] = {45, 70, 105, 160, 240, 380, 600, 1000};
static const float BASS_Q = 2;

/* The bilinear transform of a second-order low-pass or high-pass. */
static void design_section(struct front_end *front_end, int filter, int index)
{
    float corner_hz = FILTERS[filter][index].corner_hz, q = FILTERS[filter][index].q;
    float k = tanf(PI_F * MIN(fabsf(corner_hz) / front_end->work_rate_hz, 0.42f));
    float scale = 1 / (1 + k / q + k * k), b0 = corner_hz > 0 ? k * k * scale : scale;
    front_end->sections[index].b0[filter] = front_end->sections[index].b2[filter] = b0;
    front_end->sections[index].b1[filter] = corner_hz > 0 ? 2 * b0 : -2 * b0;
    front_end->sections[index].a1[filter] = 2 * (k * k - 1) * scale;
    front_end->sections[index].a2[filter] = (1 - k / q + k * k) * scale;
}

static void design_band_pass(struct front_end *front_end, int band)
{
    const float k = tanf(PI_F * BASS_CENTRES_HZ[band] / front_end->low_rate_hz);
    const float scale = 1 / (1 + k / BASS_Q + k * k);
    front_end->bass.gain[band] = k / BASS_Q * scale;
    front_end->bass.a1[band] = 2 * (k * k - 1) * scale;
    front_end->bass.a2[band] = (1 - k / BASS_Q + k * k) * scale;
}

void front_end_init(struct front_end *front_end, int rate_hz, int hop_frames)
{
    *front_end =
        (struct front_end){.rate_hz = rate_hz, .hop_frames = hop_frames, .work_rate_hz = rate_hz};
    for (; front_end->work_rate_hz > WORK_RATE_MAX_HZ; front_end->work_rate_hz /= 2)
        front_end->delay_frames += HALVER_REACH << front_end->halvings++;
    front_end->low_stride = (int)lroundf(front_end->work_rate_hz / LOW_RATE_HZ);
    front_end->low_rate_hz = front_end->work_rate_hz / front_end->low_stride;
    for (int filter = 0; filter < COUNT_OF(FILTERS); filter++)
        for (int index = 0; index < COUNT_OF(front_end->sections); index++)
            design_section(front_end, filter, index);
    for (int band = 0; band < BASS_BANDS; band++)
        design_band_pass(front_end, band);
    front_end_restart(front_end);
}

void front_end_restart(struct front_end *front_end)
{
    for (int i = 0; i < HALVINGS_MAX; i++)
        front_end->halvers[i] = (struct halver){.length = 2 * HALVER_REACH};
    for (int i = 0; i < COUNT_OF(front_end->sections); i++)
        front_end->sections[i].z1 = front_end->sections[i].z2 = (four_filters){0};
    for (int band = 0; band < BASS_BANDS; band++)
        front_end->bass.z1[band] = front_end->bass.z2[band] = 0;
    front_end->low_wait = 0;
}

VECTORISED float front_end_mix(struct front_end *front_end, const float *const input[2],
                               enum AUDIO_CHANNEL channel)
{
    const float *left = channel == AUDIO_CHANNEL_RIGHT ? input[1] : input[0];
    const float *right = channel == AUDIO_CHANNEL_LEFT ? input[0] : input[1];
    int count = front_end->hop_frames;
    float *restrict mono = front_end->mono;
    memcpy(mono, right, count * sizeof(float));
    if (channel == AUDIO_CHANNEL_BOTH)
        polarity_correct(&front_end->polarity, left, mono, count, front_end->rate_hz);
    for (int i = 0; i < count; i++)
        mono[i] = (left[i] + mono[i]) / 2;

    float before = front_end->offset,
          after = lerp(before, sum_of(mono, count) / count, OFFSET_SHARE);
    front_end->offset = fabsf(after) > 1e-9f ? after : 0;
    float slope = (after - before) / count;
    for (int i = 0; i < count; i++)
        mono[i] -= before + slope * i;
    return dot_of(mono, mono, count) / count;
}

/* Halves the rate in place, and returns the new count. `top_power` gets what was filtered out. */
static int halve(struct halver *halver, float *restrict samples, int count, float *top_power)
{
    memcpy(halver->samples + halver->length, samples, count * sizeof(float));
    halver->length += count;
    count = (halver->length - 2 * HALVER_REACH + 1) / 2;

    /* All taps but the centre's fall on even samples; gathering those lets the loop vectorise. */
    float even[HOP_FRAMES_MAX / 2 + HALVER_REACH + 1] = {0}, top[HOP_FRAMES_MAX / 2 + 1];
    for (int i = 0; i < count + HALVER_REACH; i++)
        even[i] = halver->samples[2 * i];
    for (int i = 0; i < count; i++) {
        const float *before = even + i + HALVER_REACH / 2, *after = before + 1;
        float centre = halver->samples[2 * i + HALVER_REACH] / 2, sides = 0;
#pragma GCC unroll 5
        for (int tap = 0; tap < COUNT_OF(HALVER_TAPS); tap++)
            sides += HALVER_TAPS[tap] * (before[-tap] + after[tap]);
        samples[i] = centre + sides;
        top[i] = centre - sides;
    }
    *top_power = dot_of(top, top, count) / count;
    halver->length -= 2 * count;
    memmove(halver->samples, halver->samples + 2 * count, halver->length * sizeof(float));
    return count;
}

static void filter(struct front_end *restrict front_end, struct split *restrict split)
{
    four_filters powers = {0};
    float low[WORK_SAMPLES_MAX];
    for (int i = 0; i < split->count; i++) {
        four_filters value = (four_filters){0} + split->samples[i];
#pragma GCC unroll 2
        for (int s = 0; s < COUNT_OF(front_end->sections); s++) {
            four_filters out = front_end->sections[s].b0 * value + front_end->sections[s].z1;
            front_end->sections[s].z1 = front_end->sections[s].b1 * value +
                                        front_end->sections[s].z2 - front_end->sections[s].a1 * out;
            front_end->sections[s].z2 =
                front_end->sections[s].b2 * value - front_end->sections[s].a2 * out;
            value = out;
        }
        powers += value * value;
        low[i] = value[LOW_PASS];
    }
    for (int drum = 0; drum < DRUM_COUNT; drum++)
        split->drum_powers[drum] = powers[drum] / split->count;
    split->drum_powers[DRUM_HAT] += split->top_power;

    split->low_count = 0;
    for (; front_end->low_wait < split->count; front_end->low_wait += front_end->low_stride)
        split->low[split->low_count++] = low[front_end->low_wait];
    front_end->low_wait -= split->count;
}

static void filter_bass(struct front_end *restrict front_end, struct split *restrict split)
{
    float powers[BASS_BANDS] = {0};
    for (int i = 0; i < split->low_count; i++)
        for (int band = 0; band < BASS_BANDS; band++) {
            const float in = front_end->bass.gain[band] * split->low[i];
            const float out = in + front_end->bass.z1[band];
            front_end->bass.z1[band] = front_end->bass.z2[band] - front_end->bass.a1[band] * out;
            front_end->bass.z2[band] = -in - front_end->bass.a2[band] * out;
            powers[band] += out * out;
        }
    for (int band = 0; band < BASS_BANDS; band++)
        split->bass_powers[band] = powers[band] / split->low_count;
}

VECTORISED void front_end_split(struct front_end *front_end, struct split *split)
{
    split->count = front_end->hop_frames;
    split->top_power = 0;
    for (int i = 0; i < front_end->halvings; i++)
        split->count =
            halve(&front_end->halvers[i], front_end->mono, split->count, &split->top_power);
    memcpy(split->samples, front_end->mono, split->count * sizeof(float));
    filter(front_end, split);
    filter_bass(front_end, split);
}
