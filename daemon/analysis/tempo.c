#include "analysis/tempo.h"

#include "analysis/tempo_network.h"

enum { SLICES_PER_UPDATE = 8, SLICES_PER_SCORING = 3 * SLICES_PER_UPDATE };

static const float ONSET_MEMORY_S = 3;
static const float SCORE_GAIN = 0.8f;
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
static float echo_at(const struct echo *echo, int period, int beats)
{
    int reach = beats / 2;
    return highest_of(echo->sums + period * beats - reach, 2 * reach + 1);
}

static void update_salience(struct tempo *restrict tempo, const float *restrict penalties)
{
    float *scores = tempo->salience, best = -INFINITY;
    for (int i = 0; i < PERIOD_COUNT; i++)
        scores[i] = SCORE_GAIN * tempo->scores[i];
    for (int i = 0; i < PERIOD_COUNT; i++)
        best = MAX(best, scores[i] + penalties[i]);
    for (int i = 0; i < PERIOD_COUNT; i++)
        scores[i] = MIN(MAX(scores[i] - best, -SALIENCE_DEPTH) + penalties[i], 0);
}

static float shortfall(struct tempo *tempo, float onset, int period)
{
    const struct echo *echo = &tempo->onsets;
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
    const float *past = trail_past(&tempo->onsets.trail) + 1;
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

VECTORISED bool tempo_step(struct tempo *tempo, float onset, const struct network_frame *frame,
                           const struct opinion *opinion, float period,
                           const float penalties[PERIOD_COUNT])
{
    float forget_hz = FORGET_HZ * shortfall(tempo, onset, (int)(period + 0.5f));
    bool cut = is_cut(tempo, period);
    if (cut) {
        tempo->usual_foreseen = 0;
        keep_last_second(&tempo->onsets);
        tempo_input_keep_last_second(&tempo->input);
    }
    echo_add(&tempo->onsets, onset, 1 - (1 / ONSET_MEMORY_S + forget_hz) / SLICES_PER_SECOND);
    if (frame)
        tempo_input_frame(&tempo->input, frame, opinion, forget_hz);
    if (tempo->age % SLICES_PER_SCORING == 0 || cut)
        tempo_network_score(&tempo->input, tempo->scores);
    if (tempo->age % SLICES_PER_UPDATE == 0 || cut)
        update_salience(tempo, penalties);
    tempo->age++;
    return cut;
}

bool tempo_is_pulsing(const struct tempo *tempo)
{
    return tempo->onset_power > LEAST_ONSET_POWER &&
           tempo->foreseen_power > FORESEEN_AFTER_CUT * tempo->onset_power;
}

float tempo_clarity(const struct tempo *tempo, float period)
{
    const struct echo *echo = &tempo->onsets;
    int whole = (int)(period + 0.5f);
    float sum = echo_at(echo, whole, 1) + echo_at(echo, whole, 2) + echo_at(echo, whole, 4);
    return MIN(sum * echo_scale(echo) / 3, 1);
}
