/* Noise to play on a mixer's rig, and figures of what it has played. */
#pragma once

#include "base/random.h"
#include "support/mixer_rig.h"

#define assert_between(value, low, high)                                                           \
    do {                                                                                           \
        const double found = (value);                                                              \
        if (!(found >= (low) && found <= (high)))                                                  \
            fail_msg("%s is %g, not from %g to %g", #value, found, (double)(low), (double)(high)); \
    } while (0)

/* Mono noise, most of which lies below a tenth of the rate. Clear it with tone_clear. */
static inline struct clip noise_new(uint32_t seed, int frames)
{
    struct clip clip = tone_new(0, 0, frames, false);
    struct random random = random_stream(seed, "noise");
    float first = 0, second = 0;
    for (int i = 0; i < frames; i++) {
        first = lerp(first, random_between(&random, -0.3f, 0.3f), 0.4f);
        ((float *)clip.channels[0])[i] = second = lerp(second, first, 0.4f);
    }
    return clip;
}

static inline struct cue clip_at(const struct clip *clip, float width)
{
    return (struct cue){
        .kind = CUE_CLIP, .gain = 1, .clip = {.clip = clip, .speed = 1, .width = width}};
}

static inline double products(const float *a, const float *b, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

static inline double energy_db(const float *samples, int count)
{
    return 10 * log10(products(samples, samples, count) + 1e-30);
}

static inline double correlation(const float *a, const float *b, int count)
{
    return products(a, b, count) / sqrt(products(a, a, count) * products(b, b, count));
}

/* Of all channels together. */
static inline double rig_energy_db(const struct rig *rig, int from, int until)
{
    double sum = 1e-30;
    for (int channel = 0; channel < rig->layout.channels; channel++)
        sum += products(rig->out[channel] + from, rig->out[channel] + from, until - from);
    return 10 * log10(sum);
}

static inline bool rig_is_speaker(const struct rig *rig, int channel)
{
    return rig->layout.speakers[channel].role == SPEAKER_PLACED;
}

/* The greatest correlation of two speakers, from a frame on. */
static inline double rig_likeness(const struct rig *rig, int from)
{
    double most = 0;
    for (int a = 0; a < rig->layout.channels; a++)
        for (int b = 0; b < a; b++) {
            if (!rig_is_speaker(rig, a) || !rig_is_speaker(rig, b))
                continue;
            const double found =
                correlation(rig->out[a] + from, rig->out[b] + from, rig->played - from);
            most = isnan(found) ? INFINITY : fmax(most, fabs(found));
        }
    return most;
}

/* The loudest speaker against the softest, from a frame on. */
static inline double rig_unevenness_db(const struct rig *rig, int from)
{
    double least = INFINITY, most = -INFINITY;
    for (int channel = 0; channel < rig->layout.channels; channel++)
        if (rig_is_speaker(rig, channel)) {
            const double db = energy_db(rig->out[channel] + from, rig->played - from);
            least = fmin(least, db);
            most = fmax(most, db);
        }
    return most - least;
}

static inline double rig_difference(const struct rig *a, const struct rig *b)
{
    double most = 0;
    for (int channel = 0; channel < a->layout.channels; channel++)
        for (int i = 0; i < a->played; i++) {
            const double difference = fabsf(a->out[channel][i] - b->out[channel][i]);
            most = isnan(difference) ? INFINITY : fmax(most, difference);
        }
    return most;
}
