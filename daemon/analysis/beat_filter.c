#include "analysis/beat_filter.h"

#include <assert.h>

/* The log-likelihood of a beat. It is judged by the evidence at it, by an onset halfway to it, and
 * by its period's salience. Each hypothesis also knows when its last beat was, so that beat is
 * judged again in hindsight: whether its sound lasted, and whether the chord changed on it. */
static const float EVIDENCE_GAIN = 1.4f;
static const float EVIDENCE_BIAS = 0.55f;
static const float HALF_GAIN = 0.35f;
static const float CHORD_GAIN = 0.7f;
static const float SALIENCE_GAIN = 2.2f; /* a second */
enum { SUSTAIN_SLICES = 8 };             /* after a beat, where its sustain is read */

/* The network has an opinion on the same three moments. A floor under each of its chances keeps it
 * from ruling a beat out, and the usual chance is set high against its leaning to fast tempos. */
static const float BEAT_GAIN = 0.7f;
static const float HALF_BEAT_GAIN = 0.3f;
static const float FORMER_BEAT_GAIN = 0.5f;
static const float LEAST_CHANCE = 0.03f;
static const float USUAL_CHANCE = 0.15f;

/* A run of notes tends to end on the beat: one shortly before speaks for it, and one shortly after
 * against. "Shortly" is from this many slices to twice as many. */
enum { SHORTLY = 9 };
static const float LEAD_IN_GAIN = 0.3f;
static const float LEAD_OUT_GAIN = -0.35f;
static const float USUAL_LEAD = 1; /* so that a lead-out not yet heard counts as a usual one */
static_assert(3 * SHORTLY == PERIOD_MIN, "a beat's lead-out is known along with its chord");

/* The period drifts by a ratio r with a chance in proportion to r to the minus this. */
static const float STIFFNESS = 65;
/* The chance, in each slice, that the beats start afresh at any period. */
static const float NEW_SONG = 3e-5f;

/* Beats this near in slices, and periods this near as a share, count as the same. */
enum { TIME_REACH = 5 };
static const float PERIOD_REACH = 0.06f;
/* A time with less than this share of the weight is not worth weighing. Some time has more. */
static const float NEGLIGIBLE = 0.001f;

static void spread_evenly(struct beat_filter *beat_filter, float weight)
{
    for (int i = 0; i < PERIOD_COUNT; i++) {
        int period = PERIOD_MIN + i;
        float each = weight / (PERIOD_COUNT * period);
        for (int wait = 1; wait <= period; wait++) {
            beat_filter->weights[(beat_filter->now + wait) % HORIZON][i] += each;
            beat_filter->by_wait[wait] += each;
        }
    }
    beat_filter->total += weight;
}

void beat_filter_init(struct beat_filter *beat_filter)
{
    memset(beat_filter, 0, sizeof *beat_filter);
    spread_evenly(beat_filter, 1);
    for (int i = 0; i < PERIOD_COUNT; i++)
        beat_filter->spread[i] = powf((PERIOD_MIN + i) / (PERIOD_MIN + i + 1.0f), STIFFNESS);
    for (int i = 0; i < PERIOD_COUNT; i++) {
        float longer = 1, shorter = 1, total = 1;
        for (int j = i; j < PERIOD_COUNT - 1; j++)
            total += longer *= beat_filter->spread[j];
        for (int j = i - 1; j >= 0; j--)
            total += shorter *= beat_filter->spread[j];
        beat_filter->spread_scale[i] = 1 / total;
    }
}

/* Brings the total back to 1. */
static void rescale(struct beat_filter *beat_filter)
{
    float scale = 1 / beat_filter->total;
    for (int slice = 0; slice < HORIZON; slice++) {
        beat_filter->by_wait[slice] *= scale;
        for (int i = 0; i < PERIOD_COUNT; i++)
            beat_filter->weights[slice][i] *= scale;
    }
    beat_filter->total = 1;
}

ALWAYS_INLINE float likelihood(float log_likelihood)
{
    return quick_exp(CLAMP(log_likelihood, -40.0f, 20.0f));
}

ALWAYS_INLINE float period_fit(const float salience[PERIOD_COUNT], int i)
{
    return SALIENCE_GAIN / SLICES_PER_SECOND * (PERIOD_MIN + i) * salience[i];
}

/* The likelihood of a beat now, for each period. */
static void judge(const struct beat_filter *beat_filter, float here, const float *salience,
                  float *restrict fits)
{
    const float *past = trail_past(&beat_filter->halves),
                *hindsight = trail_past(&beat_filter->hindsight);
    float halves[PERIOD_COUNT];
    for (unsigned i = 0, period = PERIOD_MIN; i < PERIOD_COUNT; i++, period++)
        halves[i] = past[period / 2] + past[(period + 1) / 2];
    for (int i = 0; i < PERIOD_COUNT; i++)
        fits[i] = likelihood(here + halves[i] / 2 + hindsight[i] + period_fit(salience, i));
}

/* Sends each beat's weight on to its next. The spread over periods is exponential, so one sweep
 * up and one down do the work of a matrix. */
static void pass_on(struct beat_filter *restrict beat_filter, const float *restrict beats)
{
    float next[PERIOD_COUNT], from_longer[PERIOD_COUNT], up = 0, down = 0;
    for (int i = 0, j = PERIOD_COUNT - 1; j >= 0; i++, j--) {
        next[i] = up + beats[i];
        up = next[i] * beat_filter->spread[i];
        from_longer[j] = down * beat_filter->spread[j];
        down = from_longer[j] + beats[j];
    }
    for (int i = 0; i < PERIOD_COUNT; i++) {
        next[i] += from_longer[i];
        beat_filter->by_wait[PERIOD_MIN + i] += next[i];
    }
    for (unsigned i = 0; i < PERIOD_COUNT; i++)
        beat_filter->weights[(beat_filter->now + PERIOD_MIN + i) % HORIZON][i] = next[i];
}

static float log_odds(const struct opinion *opinion, float chance)
{
    return opinion->given ? quick_log((chance + LEAST_CHANCE) / USUAL_CHANCE) : 0;
}

VECTORISED void beat_filter_step(struct beat_filter *beat_filter, const struct novelty *novelty,
                                 float chord_change, const struct opinion *opinion,
                                 const float salience[PERIOD_COUNT])
{
    beat_filter->now = (beat_filter->now + 1) % HORIZON;
    memmove(beat_filter->by_wait + 1, beat_filter->by_wait + 2, (HORIZON - 2) * sizeof(float));
    trail_add(&beat_filter->evidence, novelty->evidence);
    trail_add(&beat_filter->sustain, novelty->sustain);
    /* What leads in to a beat now leads out of the one that is judged in hindsight. */
    float lead = highest_of(trail_past(&beat_filter->evidence) + SHORTLY, SHORTLY);
    lead = MAX(lead, 0);
    float sustain = trail_past(&beat_filter->sustain)[PERIOD_MIN - SUSTAIN_SLICES];
    trail_add(&beat_filter->hindsight,
              sustain + CHORD_GAIN * chord_change + LEAD_OUT_GAIN * (lead - USUAL_LEAD) +
                  FORMER_BEAT_GAIN * log_odds(opinion, opinion->former_beat));
    trail_add(&beat_filter->halves, HALF_GAIN * novelty->evidence +
                                        HALF_BEAT_GAIN * log_odds(opinion, opinion->half_beat));
    const float here = EVIDENCE_GAIN * (novelty->evidence - EVIDENCE_BIAS) + LEAD_IN_GAIN * lead +
                       BEAT_GAIN * log_odds(opinion, opinion->beat);

    float beats[PERIOD_COUNT], *due = beat_filter->weights[beat_filter->now];
    judge(beat_filter, here, salience, beats);
    float new_song = NEW_SONG * beat_filter->total / PERIOD_COUNT;
    for (int i = 0; i < PERIOD_COUNT; i++) {
        beats[i] *= (due[i] + new_song) * beat_filter->spread_scale[i];
        due[i] = 0;
    }
    pass_on(beat_filter, beats);
    beat_filter->total = sum_of(beat_filter->by_wait, HORIZON);
    if (beat_filter->total > 1e12f || beat_filter->total < 1e-3f)
        rescale(beat_filter);
}

void beat_filter_doubt(struct beat_filter *beat_filter)
{
    spread_evenly(beat_filter, beat_filter->total);
}

void beat_filter_suggest(struct beat_filter *beat_filter, float wait, float period)
{
    int i = CLAMP((int)lroundf(period) - PERIOD_MIN, 0, PERIOD_COUNT - 1);
    int slices = CLAMP((int)lroundf(wait), 1, PERIOD_MIN + i);
    beat_filter->weights[(beat_filter->now + slices) % HORIZON][i] += beat_filter->total;
    beat_filter->by_wait[slices] += beat_filter->total;
    beat_filter->total *= 2;
}

/* A hypothesis is judged only when it falls due, but its beat must be decided before that. These
 * are the parts of its likelihood that are known already; the others count as 1. */
struct outlook {
    float by_period[PERIOD_COUNT];
    float last_beat[3 * HORIZON]; /* at HORIZON + its age in slices */
    float half_beat[3 * HORIZON]; /* at 2 * HORIZON + its age in half slices */
};

static void outlook_init(struct outlook *restrict outlook, const struct beat_filter *beat_filter,
                         const float salience[PERIOD_COUNT])
{
    const float *past = trail_past(&beat_filter->halves),
                *hindsight = trail_past(&beat_filter->hindsight);
    for (int i = 0; i < 3 * HORIZON; i++)
        outlook->last_beat[i] = outlook->half_beat[i] = 1;
    for (int i = 0; i < PERIOD_COUNT; i++) {
        outlook->by_period[i] = likelihood(period_fit(salience, i));
        outlook->last_beat[HORIZON + PERIOD_MIN + i] = likelihood(hindsight[i]);
    }
    float *halves = outlook->half_beat + 2 * HORIZON;
    for (int age = 0; age < HORIZON / 2; age++)
        halves[2 * age] = halves[2 * age + 1] = likelihood(past[age]);
}

/* The weight of each period for a beat after that wait, by all that is known. */
ALWAYS_INLINE void weigh(const struct beat_filter *beat_filter, const struct outlook *outlook,
                         int wait, float row[restrict PERIOD_COUNT])
{
    const float *weights = beat_filter->weights[(beat_filter->now + wait) % HORIZON];
    const float *last_beat = outlook->last_beat + HORIZON + PERIOD_MIN - wait;
    const float *half_beat = outlook->half_beat + 2 * (HORIZON - wait) + PERIOD_MIN;
    for (int i = 0; i < PERIOD_COUNT; i++)
        row[i] = weights[i] * outlook->by_period[i] * last_beat[i] * half_beat[i];
}

static int likeliest_wait(const float by_wait[HORIZON])
{
    float padded[HORIZON + 2 * TIME_REACH] = {0}, smooth[HORIZON] = {0};
    memcpy(padded + TIME_REACH, by_wait, HORIZON * sizeof(float));
    for (int off = -TIME_REACH; off <= TIME_REACH; off++) {
        float weight = (TIME_REACH + 1) * (TIME_REACH + 1) - off * off;
        for (int wait = 0; wait < HORIZON; wait++)
            smooth[wait] += weight * padded[TIME_REACH + wait + off];
    }
    int best = 1;
    for (int wait = 2; wait <= PERIOD_MAX; wait++)
        if (smooth[wait] > smooth[best])
            best = wait;
    return best;
}

VECTORISED struct guess beat_filter_guess(const struct beat_filter *beat_filter,
                                          const float salience[PERIOD_COUNT])
{
    struct outlook outlook;
    outlook_init(&outlook, beat_filter, salience);
    float by_wait[HORIZON] = {0}, row[PERIOD_COUNT];
    for (int wait = 1; wait <= PERIOD_MAX; wait++) {
        if (beat_filter->by_wait[wait] < NEGLIGIBLE * beat_filter->total)
            continue;
        weigh(beat_filter, &outlook, wait, row);
        by_wait[wait] = sum_of(row, PERIOD_COUNT);
    }
    int best = likeliest_wait(by_wait);
    float weight = 0, waits = 0, by_period[PERIOD_COUNT] = {0};
    for (int wait = MAX(best - TIME_REACH, 1); wait <= best + TIME_REACH; wait++) {
        weight += by_wait[wait];
        waits += by_wait[wait] * wait;
        weigh(beat_filter, &outlook, wait, row);
        for (int i = 0; i < PERIOD_COUNT; i++)
            by_period[i] += row[i];
    }
    /* A long period's weight is spread over more neighbours than a short one's. */
    int mode = 0;
    for (int i = 1; i < PERIOD_COUNT; i++)
        if (by_period[i] * (PERIOD_MIN + i) > by_period[mode] * (PERIOD_MIN + mode))
            mode = i;
    int reach = (int)(PERIOD_REACH * (PERIOD_MIN + mode)) + 1;
    float near = 0, periods = 0;
    for (int i = MAX(mode - reach, 0); i <= MIN(mode + reach, PERIOD_COUNT - 1); i++) {
        near += by_period[i];
        periods += by_period[i] * (PERIOD_MIN + i);
    }
    return (struct guess){
        .wait = waits / weight, .period = periods / near, .share = near / sum_of(by_wait, HORIZON)};
}
