#include "analysis/kick.h"

/* The judges are trained on these cues: after any change here, run tools/train_kick. */
enum { WHOLE = KICK_BANDS - 1, RISING_BANDS = 5, SAME_KICK_HOPS = 12 };
static const float PEAK_FALL = 0.9985f; /* a hop: half in 2.3 s */
static const float MEAN_SHARE = 0.005f;
static const float LEAST_JUMP = 1.2f, LEAST_SHARE_OF_PEAK = 0.05f;
static const float FLOOR = 0.003f; /* of the level */
static const float DUE_WITHIN_HOPS = 4;
static const float LIKELY_LOG_ODDS = 0.5f, SURE_LOG_ODDS = 3;

/* Rectified. */
ALWAYS_INLINE void layer(const float *restrict weights, const float *restrict inputs, int count,
                         float *restrict outputs, int units)
{
    memcpy(outputs, weights, units * sizeof(float));
    for (int i = 0; i < count; i++) {
        weights += units;
#pragma GCC unroll 8
        for (int unit = 0; unit < units; unit++)
            outputs[unit] += weights[unit] * inputs[i];
    }
    for (int unit = 0; unit < units; unit++)
        outputs[unit] = MAX(outputs[unit], 0);
}

static float log_odds(const struct kick_judge *judge, const float *cues, int count)
{
    float first[JUDGE_UNITS], second[JUDGE_SECOND_UNITS];
    layer(judge->first, cues, count, first, JUDGE_UNITS);
    layer(judge->second, first, JUDGE_UNITS, second, JUDGE_SECOND_UNITS);
    return judge->last[0] + dot_of(judge->last + 1, second, JUDGE_SECOND_UNITS);
}

/* Each band's highest amplitude from one age until before another. */
static void highest_between(const struct kick *kick, int from, int until, float *restrict highest)
{
    memcpy(highest, kick->past[from], sizeof kick->past[from]);
    for (int age = from + 1; age < until; age++)
        for (int band = 0; band < KICK_BANDS; band++)
            highest[band] = MAX(highest[band], kick->past[age][band]);
}

static void to_logs(float *amplitudes, int count, float level)
{
    const float scale = 1 / level;
    for (int i = 0; i < count; i++)
        amplitudes[i] = quick_log(amplitudes[i] * scale + FLOOR);
}

static void take_in(struct kick *kick, const struct split *split, float power)
{
    memmove(kick->past[1], kick->past[0], (KICK_PAST_HOPS - 1) * sizeof kick->past[0]);
    float *newest = kick->past[0];
    memcpy(newest, split->bass_powers, sizeof split->bass_powers);
    memcpy(newest + BASS_BANDS, split->drum_powers, sizeof split->drum_powers);
    newest[WHOLE] = power;
    for (int band = 0; band < KICK_BANDS; band++) {
        newest[band] = sqrtf(newest[band]);
        kick->peaks[band] = MAX(kick->peaks[band] * PEAK_FALL, newest[band]);
        kick->means[band] = lerp(kick->means[band], newest[band], MEAN_SHARE);
    }
    kick->now++;
}

static bool bass_rises(const struct kick *kick)
{
    float before[KICK_BANDS];
    highest_between(kick, 2, 7, before);
    const float least = LEAST_SHARE_OF_PEAK * kick->peaks[WHOLE] + 1e-6f;
    for (int band = 0; band < RISING_BANDS; band++)
        if (kick->past[0][band] > MAX(LEAST_JUMP * before[band], least))
            return true;
    return false;
}

static void describe(const struct kick *kick, struct bass_rise *rise)
{
    static const int AGES[] = {0, 1, 2, 3, 5, 10, KICK_PAST_HOPS};
    float *cues = rise->cues;
    for (int span = 0; span + 1 < COUNT_OF(AGES); span++, cues += KICK_BANDS)
        highest_between(kick, AGES[span], AGES[span + 1], cues);
    memcpy(cues, kick->peaks, sizeof kick->peaks);
    memcpy(cues + KICK_BANDS, kick->means, sizeof kick->means);
    for (int i = 0; i < SHAPE_SIZE; i++)
        rise->shape[i] = sqrtf(rise->cues[i]);
    rise->level = kick->peaks[WHOLE];
    to_logs(rise->cues, ATTACK_CUES, rise->level);
}

static void remember(struct shapes *shapes, const float shape[SHAPE_SIZE])
{
    for (int i = 0; i < SHAPE_SIZE; i++)
        shapes->values[i][shapes->next] = shape[i];
    shapes->next = (shapes->next + 1) % SHAPES_MAX;
    shapes->count = MIN(shapes->count + 1, SHAPES_MAX);
}

/* The logarithm of the distance to the nearest, which is at most that to silence. */
static float strangeness(const struct shapes *shapes, const float shape[SHAPE_SIZE])
{
    float distances[SHAPES_MAX] = {0};
    for (int i = 0; i < SHAPE_SIZE; i++)
#pragma GCC unroll 12
        for (int other = 0; other < SHAPES_MAX; other++) {
            const float difference = shapes->values[i][other] - shape[i];
            distances[other] += difference * difference;
        }
    const float size = dot_of(shape, shape, SHAPE_SIZE);
    float nearest = size;
    for (int other = 0; other < shapes->count; other++)
        nearest = MIN(nearest, distances[other]);
    return quick_log(nearest / size + 0.001f);
}

/* 1 if the time since the last kick repeats the interval that ended with an earlier one. */
static float dueness(const struct kick *kick, int earlier)
{
    const int64_t *times = kick->kick_times;
    if (times[earlier + 1] == 0)
        return 0;
    const int64_t off = (kick->now - times[0]) - (times[earlier] - times[earlier + 1]);
    return MAX(1 - fabsf((float)off) / DUE_WITHIN_HOPS, 0);
}

static void judge_in_hindsight(struct kick *kick, const struct kick_judge *judge,
                               const struct bass_rise *rise)
{
    enum { SPAN_HOPS = HINDSIGHT_HOPS * KICK_BANDS / (LATE_CUES - ATTACK_CUES) };
    memcpy(kick->late_cues, rise->cues, sizeof rise->cues);
    float *cues = kick->late_cues + ATTACK_CUES;
    for (int age = 0; age < HINDSIGHT_HOPS; age += SPAN_HOPS, cues += KICK_BANDS)
        highest_between(kick, age, age + SPAN_HOPS, cues);
    to_logs(kick->late_cues + ATTACK_CUES, LATE_CUES - ATTACK_CUES, rise->level);
    kick->late_time = kick->now;

    const int64_t then = kick->now - HINDSIGHT_HOPS;
    int64_t *times = kick->kick_times;
    const bool within_kick = times[0] > 0 && then - times[0] < SAME_KICK_HOPS;
    if (log_odds(judge, kick->late_cues, LATE_CUES) <= 0) {
        if (!within_kick)
            remember(&kick->others, rise->shape);
        return;
    }
    if (!within_kick) {
        memmove(times + 1, times, sizeof kick->kick_times - sizeof *times);
        times[0] = then;
    }
    remember(&kick->kicks, rise->shape);
}

static enum kick_verdict judge_at_once(struct kick *kick, const struct kick_judge *judge,
                                       const struct bass_rise *rise)
{
    const float from_memory[EARLY_CUES - ATTACK_CUES] = {
        strangeness(&kick->kicks, rise->shape), strangeness(&kick->others, rise->shape),
        (float)kick->kicks.count / SHAPES_MAX, dueness(kick, 0), dueness(kick, 1)};
    memcpy(kick->early_cues, rise->cues, sizeof rise->cues);
    memcpy(kick->early_cues + ATTACK_CUES, from_memory, sizeof from_memory);
    kick->early_time = kick->now;
    const float odds = log_odds(judge, kick->early_cues, EARLY_CUES);
    if (odds > SURE_LOG_ODDS)
        return KICK_SURE;
    return odds > LIKELY_LOG_ODDS ? KICK_LIKELY : KICK_NONE;
}

VECTORISED enum kick_verdict kick_step(struct kick *kick, const struct kick_judges *judges,
                                       const struct split *split, float power)
{
    take_in(kick, split, power);
    struct bass_rise *rise = &kick->rises[kick->now % HINDSIGHT_HOPS];
    if (rise->waiting)
        judge_in_hindsight(kick, &judges->late, rise);
    rise->waiting = bass_rises(kick);
    if (!rise->waiting)
        return KICK_NONE;
    describe(kick, rise);
    return judge_at_once(kick, &judges->early, rise);
}

float kick_attack(const struct kick *kick)
{
    return highest_of(kick->past[0], RISING_BANDS);
}
