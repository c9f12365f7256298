#include "listen/tempo.h"

enum { SLICES_PER_UPDATE = 8, MULTIPLE_COUNT = 6 };

static const float ECHO_MEMORY_S[ECHO_COUNT] = {2.9f, 6.4f};

/* What an echo at so many quarters of a period says for that period. Onsets repeat at every
 * multiple. Kick and snare take turns, so their contrast is opposed after one period and alike
 * after two, and that is what tells a tempo from its double and its half. */
static const int QUARTERS[MULTIPLE_COUNT] = {1, 2, 4, 8, 12, 16};
static const float MULTIPLE_WEIGHTS[ECHO_COUNT][MULTIPLE_COUNT] = {
    {0.45f, 1.05f, 2.3f, -1.05f, 0.9f, 2.1f},
    {0.2f, -0.55f, -1.4f, 0.9f, -0.8f, 0.3f},
};

static const float USUAL_PERIOD = 54;  /* 111 BPM */
static const float USUAL_PULL = 0.33f; /* for the squared distance from it in octaves */
static const float SALIENCE_DEPTH = 3.3f;

/* When the last moments echo less than the time before, the song may have changed. */
static const float RECENT_S = 1;
static const float FORGET_HZ = 2.8f; /* for each unit of that shortfall */
static const float SHORTFALL_FREE = 0;

static void echo_add(struct echo *echo, float value, float keep)
{
    trail_add(&echo->trail, value);
    const float *restrict past = trail_past(&echo->trail);
    float *restrict sums = echo->sums;
    for (int lag = 0; lag < LAG_COUNT; lag++)
        sums[lag] = sums[lag] * keep + value * past[lag];
}

static float echo_scale(const struct echo *echo)
{
    return 1 / (echo->sums[0] + 1e-3f);
}

/* A whole period stands for all within half a slice, so its multiples stand for wider spans. */
ALWAYS_INLINE float echo_at(const struct echo *echo, int period, int quarters)
{
    const float *sums = echo->sums + period * quarters / 4;
    if (quarters < 4)
        return lerp(sums[0], sums[1], period * quarters % 4 / 4.0f);
    float best = sums[0];
    for (int off = 1; off <= quarters / 8; off++)
        best = MAX(best, MAX(sums[-off], sums[off]));
    return best;
}

static void update_salience(struct tempo *restrict tempo, const float *restrict penalties)
{
    float *scores = tempo->salience, best = -INFINITY;
    for (int i = 0; i < PERIOD_COUNT; i++) {
        float octaves = quick_log((PERIOD_MIN + i) / USUAL_PERIOD) * (float)M_LOG2E;
        scores[i] = -USUAL_PULL * octaves * octaves;
    }
    for (int e = 0; e < ECHO_COUNT; e++) {
        const struct echo *echo = &tempo->echoes[e];
        float scale = echo_scale(echo);
        for (int i = 0; i < PERIOD_COUNT; i++) {
            float sum = 0;
#pragma GCC unroll 6
            for (int m = 0; m < MULTIPLE_COUNT; m++)
                sum += MULTIPLE_WEIGHTS[e][m] * echo_at(echo, PERIOD_MIN + i, QUARTERS[m]);
            scores[i] += sum * scale;
        }
    }
    for (int i = 0; i < PERIOD_COUNT; i++)
        best = MAX(best, scores[i] + penalties[i]);
    for (int i = 0; i < PERIOD_COUNT; i++)
        scores[i] = MIN(MAX(scores[i] - best, -SALIENCE_DEPTH) + penalties[i], 0);
}

static float shortfall(struct tempo *tempo, float onset, int period)
{
    const struct echo *echo = &tempo->echoes[ECHO_ONSET];
    const float share = 1 / (RECENT_S * SLICES_PER_SECOND);
    float period_ago = trail_past(&echo->trail)[period - 1];
    tempo->recent_match = lerp(tempo->recent_match, onset * period_ago, share);
    tempo->recent_power = lerp(tempo->recent_power, onset * onset, share);
    float recent = tempo->recent_match / (tempo->recent_power + 1e-6f);
    return CLAMP(echo->sums[period] * echo_scale(echo) - recent - SHORTFALL_FREE, 0.0f, 1.0f);
}

void tempo_step(struct tempo *tempo, const struct novelty *novelty, float period,
                const float penalties[PERIOD_COUNT])
{
    float forget_hz = FORGET_HZ * shortfall(tempo, novelty->onset, (int)(period + 0.5f));
    float values[ECHO_COUNT] = {[ECHO_ONSET] = novelty->onset, [ECHO_CONTRAST] = novelty->contrast};
    for (int e = 0; e < ECHO_COUNT; e++)
        echo_add(&tempo->echoes[e], values[e],
                 1 - (1 / ECHO_MEMORY_S[e] + forget_hz) / SLICES_PER_SECOND);
    if (tempo->age++ % SLICES_PER_UPDATE == 0)
        update_salience(tempo, penalties);
}

float tempo_clarity(const struct tempo *tempo, float period)
{
    const struct echo *echo = &tempo->echoes[ECHO_ONSET];
    int whole = (int)(period + 0.5f);
    float sum = echo_at(echo, whole, 4) + echo_at(echo, whole, 8) + echo_at(echo, whole, 16);
    return MIN(sum * echo_scale(echo) / 3, 1);
}
