#include "analysis/flux.h"

/* Three ways to rise: over the spectrum of 20 ms ago, which any attack does; over the highest of
 * 30 and 60 ms ago and their neighbours, which vibrato does not; and over a slow follower, which
 * only an accent does. */
enum { KIND_ATTACK, KIND_NOTE, KIND_ACCENT };

enum { THUMP_BANDS = 5 }; /* up to about 140 Hz */

enum zone { ZONE_BASS, ZONE_LOW, ZONE_HIGH, ZONE_TREBLE, ZONE_COUNT };

/* Groups are about an octave wide. Zones end near 175 Hz, 550 Hz and 2.8 kHz. */
static const int GROUP_ENDS[FLUX_GROUPS] = {3, 7, 11, 16, 22, 29, 36, 43, 50, 57, 64, 72};
static const enum zone GROUP_ZONES[FLUX_GROUPS] = {
    ZONE_BASS, ZONE_BASS, ZONE_LOW,  ZONE_LOW,    ZONE_LOW,    ZONE_HIGH,
    ZONE_HIGH, ZONE_HIGH, ZONE_HIGH, ZONE_TREBLE, ZONE_TREBLE, ZONE_TREBLE};

static const float LEVEL_MEMORY_S = 3;
static const float COMPRESSION = 7;
static const float FOLLOWER_UP_S = 0.06f;
static const float FOLLOWER_DOWN_S = 0.75f;
static const float MEAN_MEMORY_S = 1;
static const float DEVIATION_MEMORY_S = 3;
static const float OWN_DEVIATION_SHARE = 0.7f; /* the rest is that of all groups */
static const float SUSTAIN_SHARE = 0.15f;      /* a slice */
static const float SCORE_MAX = 4;

/* What each zone's rises add to the novelty. */
static const float EVIDENCE_WEIGHTS[FLUX_KINDS][ZONE_COUNT] = {
    {1.3f, 1.2f, 1.6f, 1},
    {0, 0.7f, -1.7f, 0.2f},
    {1.2f, 0.7f, 1.5f, 1.1f},
};
static const float SUSTAIN_WEIGHTS[ZONE_COUNT] = {0, 0, 0.1f, 0.25f};
static const float ONSET_WEIGHTS[ZONE_COUNT] = {0.9f, 0.7f, 0.7f, 1.1f};
static const float CONTRAST_WEIGHTS[ZONE_COUNT] = {0.4f, -0.05f, -0.2f, -0.25f};

static const float *logs_at(const struct flux *flux, int slices_ago)
{
    return flux->logs[(flux->age + FLUX_PAST - slices_ago) % FLUX_PAST] + 1;
}

const float *flux_logs(const struct flux *flux)
{
    return logs_at(flux, 1);
}

static void compress(struct flux *flux, const float *restrict bands)
{
    flux->level = lerp(flux->level, sum_of(bands, FLUX_BANDS) / FLUX_BANDS,
                       mean_share(LEVEL_MEMORY_S, flux->age));
    float gain = COMPRESSION / (flux->level + 1e-9f);
    float *restrict logs = flux->logs[flux->age % FLUX_PAST] + 1;
    for (int band = 0; band < FLUX_BANDS; band++)
        logs[band] = quick_log(1 + gain * bands[band]);
}

static void find_rises(struct flux *flux, float rises[restrict FLUX_KINDS][FLUX_BANDS])
{
    const float *now = logs_at(flux, 0), *two = logs_at(flux, 2);
    const float *three = logs_at(flux, 3), *six = logs_at(flux, 6);
    float highs[FLUX_BANDS + 2];
    for (int band = -1; band <= FLUX_BANDS; band++)
        highs[band + 1] = MAX(three[band], six[band]);
    float up = mean_share(FOLLOWER_UP_S, flux->age), down = mean_share(FOLLOWER_DOWN_S, flux->age);
    for (int band = 0; band < FLUX_BANDS; band++) {
        float sides = MAX(highs[band], highs[band + 2]), high = MAX(sides, highs[band + 1]);
        float over = now[band] - flux->followers[band];
        rises[KIND_ATTACK][band] = MAX(now[band] - two[band], 0);
        rises[KIND_NOTE][band] = MAX(now[band] - high, 0);
        rises[KIND_ACCENT][band] = MAX(over, 0);
        flux->followers[band] += over * (over > 0 ? up : down);
    }
}

/* Averages one kind of rise into groups, each in deviations from its own mean. */
static void standardise(struct flux *flux, int kind, const float rises[FLUX_BANDS],
                        float scores[restrict FLUX_GROUPS])
{
#pragma GCC unroll 12
    for (int group = 0; group < FLUX_GROUPS; group++) {
        int first = group > 0 ? GROUP_ENDS[group - 1] : 0, count = GROUP_ENDS[group] - first;
        scores[group] = sum_of(rises + first, count) * (1.0f / count);
    }
    float *means = flux->means[kind], *variances = flux->variances[kind];
    float to_mean = mean_share(MEAN_MEMORY_S, flux->age);
    float to_variance = mean_share(DEVIATION_MEMORY_S, flux->age);
    for (int group = 0; group < FLUX_GROUPS; group++) {
        means[group] = lerp(means[group], scores[group], to_mean);
        scores[group] -= means[group];
        variances[group] = lerp(variances[group], scores[group] * scores[group], to_variance);
    }
    float common = sqrtf(sum_of(variances, FLUX_GROUPS) / FLUX_GROUPS) + 1e-4f;
    for (int group = 0; group < FLUX_GROUPS; group++)
        scores[group] /= lerp(common, sqrtf(variances[group]), OWN_DEVIATION_SHARE);
}

/* The value in deviations, softly limited so that one crash cannot outvote a bar of beats. */
static float scaled(float value, float *variance, int64_t age)
{
    *variance = lerp(*variance, value * value, mean_share(DEVIATION_MEMORY_S, age));
    return value / sqrtf(*variance + 1e-6f + value * value / (SCORE_MAX * SCORE_MAX));
}

VECTORISED void flux_step(struct flux *flux, const float bands[FLUX_BANDS], struct novelty *novelty)
{
    compress(flux, bands);
    float rises[FLUX_KINDS][FLUX_BANDS], zones[FLUX_KINDS][ZONE_COUNT] = {0}, evidence = 0;
    find_rises(flux, rises);
    for (int kind = 0; kind < FLUX_KINDS; kind++) {
        float scores[FLUX_GROUPS];
        standardise(flux, kind, rises[kind], scores);
#pragma GCC unroll 12
        for (int group = 0; group < FLUX_GROUPS; group++)
            zones[kind][GROUP_ZONES[group]] += scores[group];
        evidence += dot_of(zones[kind], EVIDENCE_WEIGHTS[kind], ZONE_COUNT);
    }
    const float *attacks = zones[KIND_ATTACK], *accents = zones[KIND_ACCENT];
    flux->sustain =
        lerp(flux->sustain, dot_of(accents, SUSTAIN_WEIGHTS, ZONE_COUNT), SUSTAIN_SHARE);
    novelty->sustain = flux->sustain;
    novelty->evidence = scaled(evidence, &flux->evidence_variance, flux->age);
    novelty->onset =
        scaled(dot_of(attacks, ONSET_WEIGHTS, ZONE_COUNT), &flux->onset_variance, flux->age);
    novelty->contrast = dot_of(accents, CONTRAST_WEIGHTS, ZONE_COUNT);
    novelty->rise = sum_of(rises[KIND_NOTE], FLUX_BANDS) / FLUX_BANDS;
    novelty->strength = novelty->rise * flux->level;
    float lows = sum_of(bands, THUMP_BANDS);
    novelty->thump = MAX(lows - flux->lows, 0);
    flux->lows = lows;

    const float *logs = logs_at(flux, 0);
    int bass_end = GROUP_ENDS[1], treble_first = GROUP_ENDS[8];
    novelty->bass = sum_of(logs, bass_end) / bass_end;
    novelty->treble =
        sum_of(logs + treble_first, FLUX_BANDS - treble_first) / (FLUX_BANDS - treble_first);
    flux->age++;
}
