#include "engine/birds/song_grains.h"

#include <string.h>

#include "base/numbers.h"

enum {
    CLIPS_TRIED = 4,
    PROBES = 256,
    PROBE_FRAMES = 32,
    PARTIALS_MAX = 64,
};

/* A place counts as silent below this mean square of its slope: a 3 kHz tone at about -70 dBFS. */
#define SILENT_POWER 1e-8f
/* A grain comes from within 12 dB of the loudest place found. */
#define LOUD_SHARE 0.06f
/* The strongest partial is sought below this, in turns a frame, which the syrinx lets through. */
#define PARTIAL_LIMIT 0.17f
/* The least share of a grain's power that it must hold. */
#define PARTIAL_SHARE 0.005f

struct spot {
    const float *samples;
    float power;
};

/* The slope is blind to rumble and offset, which field recordings are full of. */
static float slope_power(const float *samples)
{
    float sum = 0;
    for (int i = 1; i < PROBE_FRAMES; i++)
        sum += (samples[i] - samples[i - 1]) * (samples[i] - samples[i - 1]);
    return sum / PROBE_FRAMES;
}

/* Probes the whole clip evenly, and keeps the loudest spots in order. Each has `reach` frames after
 * it. Chance weighs in, so that species that share a clip do not share their grains. */
static void find_loud_spots(struct spot spots[SONG_GRAINS], const struct clip *clip, int reach,
                            struct random *random)
{
    const double stride = (double)(clip->frames - reach) / PROBES;
    for (int probe = 0; probe < PROBES; probe++) {
        const float *channel = clip->channels[clip->channels[1] ? probe % 2 : 0];
        const int64_t first = (int64_t)(stride * (probe + (double)random_unit(random)));
        struct spot spot = {channel + first, slope_power(channel + first + reach / 2)};
        spot.power *= random_between(random, 0.3f, 1);
        for (int i = 0; i < SONG_GRAINS; i++) {
            if (spot.power > spots[i].power) {
                const struct spot quieter = spots[i];
                spots[i] = spot;
                spot = quieter;
            }
        }
    }
}

/* The length, from half of `longest` up, after which the sound is most nearly the same again. */
static int find_loop_frames(const float *samples, int longest)
{
    float unlikeness[GRAIN_FRAMES_MAX / 2 + 1] = {0};
    const int shortest = longest / 2, lengths = longest - shortest + 1;
    for (int i = shortest; i < longest; i++) {
        for (int k = 0; k < lengths; k++) {
            const float difference = samples[i] - samples[i + shortest + k];
            unlikeness[k] += difference * difference;
        }
    }
    int best = 0;
    for (int k = 1; k < lengths; k++)
        best = unlikeness[k] < unlikeness[best] ? k : best;
    return shortest + best;
}

/* How many cycles the strongest partial of the slope makes in `frames`, by Goertzel's recurrence;
 * 0 if there is none to speak of. */
static int count_cycles(const float *samples, int frames)
{
    const int partials = MIN((int)((float)frames * PARTIAL_LIMIT), PARTIALS_MAX);
    float turn[PARTIALS_MAX], last[PARTIALS_MAX] = {0}, before[PARTIALS_MAX] = {0}, total = 0;
    for (int k = 0; k < partials; k++)
        turn[k] = 2 * cosf(2 * PI_F * (float)(k + 1) / (float)frames);
    for (int i = 0; i < frames; i++) {
        const float slope = samples[i + 1] - samples[i];
        total += slope * slope;
        for (int k = 0; k < partials; k++) {
            const float next = slope + turn[k] * last[k] - before[k];
            before[k] = last[k];
            last[k] = next;
        }
    }
    int cycles = 0;
    float strongest = PARTIAL_SHARE * total * (float)frames / 2;
    for (int k = 0; k < partials; k++) {
        const float power = last[k] * (last[k] - turn[k] * before[k]) + before[k] * before[k];
        if (power > strongest) {
            strongest = power;
            cycles = k + 1;
        }
    }
    return cycles;
}

/* Returns how many it found. */
static int cut_clip(struct grain grains[SONG_GRAINS], const struct clip *clip, float seconds,
                    struct random *random)
{
    const int wanted = CLAMP((int)(seconds * (float)clip->rate_hz), PROBE_FRAMES, GRAIN_FRAMES_MAX);
    const int longest = (int)MIN(wanted, clip->frames / 2);
    if (longest < 2 * GRAIN_FRAMES_MIN)
        return 0;

    struct spot spots[SONG_GRAINS] = {{0}};
    find_loud_spots(spots, clip, 2 * longest, random);
    const float loud = MAX(spots[0].power * LOUD_SHARE, SILENT_POWER);
    int found = 0;
    for (int i = 0; i < SONG_GRAINS && spots[i].samples && spots[i].power >= loud; i++) {
        const int frames = find_loop_frames(spots[i].samples, longest);
        const float *samples = spots[i].samples + longest - frames; /* its middle is at the probe */
        const int cycles = count_cycles(samples + frames / 2, frames);
        if (cycles)
            grains[found++] = (struct grain){samples, (int16_t)frames, (int16_t)cycles};
    }
    return found;
}

bool song_grains_cut(struct grain grains[SONG_GRAINS], const struct species *species,
                     const struct pool *pool)
{
    memset(grains, 0, SONG_GRAINS * sizeof *grains);
    struct random random = species_stream(species, BRANCH_GRAINS, 0);
    const float seconds = random_bell(&random, 0.004f, 0.008f);
    const int first = random_below(&random, MAX(pool->count, 1));
    for (int i = 0; i < MIN(pool->count, CLIPS_TRIED); i++) {
        const int found =
            cut_clip(grains, pool->clips[(first + i) % pool->count], seconds, &random);
        if (found == 0)
            continue;
        for (int spare = found; spare < SONG_GRAINS; spare++)
            grains[spare] = grains[0];
        return true;
    }
    return false;
}
