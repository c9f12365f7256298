#include "analysis/tempo.h"

#include "analysis/tempo_network.h"

enum { SLICES_PER_UPDATE = 8, SLICES_PER_SCORING = 3 * SLICES_PER_UPDATE, MULTIPLE_COUNT = 6 };

static const float ECHO_MEMORY_S[ECHO_COUNT] = {3, 8};

/* What an echo at so many quarters of a period says for that period. Onsets repeat at every
 * multiple. Kick and snare take turns, so their contrast is opposed after one period and alike
 * after two, and that is what tells a tempo from its double and its half. */
static const int QUARTERS[MULTIPLE_COUNT] = {1, 2, 4, 8, 12, 16};
static const float MULTIPLE_WEIGHTS[ECHO_COUNT][MULTIPLE_COUNT] = {
    {0.5f, 0.8f, 2.4f, -1, 0.9f, 1.9f},
    {0.3f, -0.3f, -1, 1.2f, -1.4f, 0.2f},
};

static const float USUAL_PERIOD = 54; /* 111 BPM */
static const float USUAL_PULL = 0.5f; /* for the squared distance from it in octaves */
static const float SALIENCE_DEPTH = 3;

/* When the last moments echo less than the time before, the song may have changed. */
static const float RECENT_S = 1;
static const float FORGET_HZ = 5; /* for each unit of that shortfall */

/* When onsets were nearly all foreseen by earlier beats and now few are, it surely has. All but the
 * last second is then forgotten at once. */
static const float FORESEEN_S = 0.5f;
static const float USUAL_FORESEEN_S = 3.3f;
static const float FORESEEN_BEFORE_CUT = 0.8f;
static const float FORESEEN_AFTER_CUT = 0.5f;
static const float LEAST_ONSET_POWER = 0.3f;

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
    int reach = quarters / 8;
    return highest_of(sums - reach, 2 * reach + 1);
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
    /* The network knows only games' music and made-up songs, so it has only half the say. */
    for (int i = 0; i < PERIOD_COUNT; i++)
        scores[i] = (scores[i] + tempo->network_scores[i]) / 2;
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
    return CLAMP(echo->sums[period] * echo_scale(echo) - recent, 0.0f, 1.0f);
}

static bool is_cut(struct tempo *tempo, float period)
{
    /* The onset of a slice ago, against those 1, 2 and 4 periods earlier, give or take a slice. */
    const float *past = trail_past(&tempo->echoes[ECHO_ONSET].trail) + 1;
    float onset = MAX(past[0], 0), earlier = 0;
    for (int beats = 1; beats <= 4; beats *= 2) {
        const float *then = past + (int)(period * beats + 0.5f);
        earlier = MAX(earlier, highest_of(then - 1, 3));
    }
    const float share = 1 / (FORESEEN_S * SLICES_PER_SECOND);
    tempo->foreseen_power = lerp(tempo->foreseen_power, onset * MIN(earlier, onset), share);
    tempo->onset_power = lerp(tempo->onset_power, onset * onset, share);
    float foreseen = tempo->foreseen_power / (tempo->onset_power + 1e-6f);
    tempo->usual_foreseen =
        lerp(tempo->usual_foreseen, foreseen, 1 / (USUAL_FORESEEN_S * SLICES_PER_SECOND));
    return tempo->usual_foreseen > FORESEEN_BEFORE_CUT && foreseen < FORESEEN_AFTER_CUT &&
           tempo->onset_power > LEAST_ONSET_POWER;
}

static void keep_last_second(struct echo *echo)
{
    float kept[SLICES_PER_SECOND];
    memcpy(kept, trail_past(&echo->trail), sizeof kept);
    memset(echo, 0, sizeof *echo);
    for (int age = SLICES_PER_SECOND - 1; age >= 0; age--)
        echo_add(echo, kept[age], 1);
}

VECTORISED bool tempo_step(struct tempo *tempo, const struct novelty *novelty,
                           const struct network_frame *frame, const struct opinion *opinion,
                           float period, const float penalties[PERIOD_COUNT])
{
    float forget_hz = FORGET_HZ * shortfall(tempo, novelty->onset, (int)(period + 0.5f));
    bool cut = is_cut(tempo, period);
    if (cut) {
        tempo->usual_foreseen = 0;
        for (int e = 0; e < ECHO_COUNT; e++)
            keep_last_second(&tempo->echoes[e]);
        tempo_input_keep_last_second(&tempo->input);
    }
    float values[ECHO_COUNT] = {[ECHO_ONSET] = novelty->onset, [ECHO_CONTRAST] = novelty->contrast};
    for (int e = 0; e < ECHO_COUNT; e++)
        echo_add(&tempo->echoes[e], values[e],
                 1 - (1 / ECHO_MEMORY_S[e] + forget_hz) / SLICES_PER_SECOND);
    if (frame)
        tempo_input_frame(&tempo->input, frame, opinion, forget_hz);
    if (tempo->age % SLICES_PER_SCORING == 0 || cut)
        tempo_network_score(&tempo->input, tempo->network_scores);
    if (tempo->age++ % SLICES_PER_UPDATE == 0 || cut)
        update_salience(tempo, penalties);
    return cut;
}

bool tempo_is_pulsing(const struct tempo *tempo)
{
    return tempo->onset_power > LEAST_ONSET_POWER &&
           tempo->foreseen_power > FORESEEN_AFTER_CUT * tempo->onset_power;
}

float tempo_clarity(const struct tempo *tempo, float period)
{
    const struct echo *echo = &tempo->echoes[ECHO_ONSET];
    int whole = (int)(period + 0.5f);
    float sum = echo_at(echo, whole, 4) + echo_at(echo, whole, 8) + echo_at(echo, whole, 16);
    return MIN(sum * echo_scale(echo) / 3, 1);
}
