#include "base/polarity.h"

#include "base/cpu.h"
#include "base/numbers.h"

/* Correlations, from -1 for signals that cancel fully to 1 for equal ones. A clear case is decided
 * at once, and a mild one, such as a wide mix, only once it has lasted. */
#define CLEARLY_OPPOSED (-0.9f)
#define CLEARLY_ALIKE 0.5f
#define OPPOSED (-0.3f)
#define UNRELATED (-0.1f)

#define RECENT_S 0.1f
#define RECENT_MIN_S 0.004f
#define LASTING_S 3.0f
#define LASTING_MIN_S 1.0f
#define OFFSET_S 0.2f
#define TURN_S 0.01f

/* -90 dBFS. Silence changes no decision. */
#define SILENT_POWER 1e-9f

/* Sums are split this many ways, so that the compiler may vectorise them without reordering. */
enum { LANES = 8 };

struct sums {
    float products[LANES], powers[LANES], sides[2][LANES];
};

static inline void add_pair(struct sums *sums, int lane, float a, float b)
{
    sums->products[lane] += a * b;
    sums->powers[lane] += a * a + b * b;
    sums->sides[0][lane] += a;
    sums->sides[1][lane] += b;
}

static float mean_of(const float lanes[LANES], int count)
{
    float total = 0;
    for (int lane = 0; lane < LANES; lane++)
        total += lanes[lane];
    return total / (float)count;
}

VECTORISED static struct likeness measure(struct polarity *polarity, const float *first,
                                          const float *second, int count, float seconds)
{
    const float offsets[2] = {polarity->offsets[0], polarity->offsets[1]};
    struct sums sums = {{0}};
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            add_pair(&sums, lane, first[i + lane] - offsets[0], second[i + lane] - offsets[1]);
    for (; i < count; i++)
        add_pair(&sums, 0, first[i] - offsets[0], second[i] - offsets[1]);
    for (int side = 0; side < 2; side++) {
        const float offset =
            offsets[side] + mean_of(sums.sides[side], count) * MIN(seconds / OFFSET_S, 1);
        polarity->offsets[side] = fabsf(offset) > 1e-9f ? offset : 0;
    }
    return (struct likeness){.product = mean_of(sums.products, count),
                             .power = mean_of(sums.powers, count) / 2};
}

/* Returns the correlation. */
static float follow(struct likeness *mean, struct likeness now, float share)
{
    mean->product = lerp(mean->product, now.product, MIN(share, 1));
    mean->power = lerp(mean->power, now.power, MIN(share, 1));
    return mean->product / mean->power;
}

static void decide(struct polarity *polarity, struct likeness now, float seconds)
{
    const float recent = follow(&polarity->recent, now, seconds / RECENT_S);
    const float lasting = follow(&polarity->lasting, now, seconds / LASTING_S);
    const bool clearly_wrong =
        polarity->inverted ? recent > CLEARLY_ALIKE : recent < CLEARLY_OPPOSED;
    polarity->heard_s = MIN(polarity->heard_s + seconds, LASTING_MIN_S);
    if (clearly_wrong && polarity->heard_s >= RECENT_MIN_S) {
        polarity->inverted = !polarity->inverted;
        polarity->lasting = (struct likeness){0};
        polarity->heard_s = 0;
    } else if (polarity->heard_s >= LASTING_MIN_S && recent <= CLEARLY_ALIKE &&
               recent >= CLEARLY_OPPOSED) {
        polarity->inverted = lasting < (polarity->inverted ? UNRELATED : OPPOSED);
    }
}

void polarity_correct(struct polarity *polarity, const float *reference, float *samples, int count,
                      int rate_hz)
{
    const float seconds = (float)count / (float)rate_hz;
    const bool is_first_sound = polarity->recent.power == 0;
    const struct likeness now = measure(polarity, reference, samples, count, seconds);
    if (now.power > SILENT_POWER)
        decide(polarity, now, seconds);
    const float goal = polarity->inverted ? 1 : 0, step = 1 / (TURN_S * (float)rate_hz);
    if (is_first_sound)
        polarity->turned = goal;
    if (goal == 0 && polarity->turned == 0)
        return;
    for (int i = 0; i < count; i++) {
        polarity->turned = CLAMP(goal, polarity->turned - step, polarity->turned + step);
        samples[i] *= 1 - 2 * polarity->turned;
    }
}

void polarity_correct_whole(const float *reference, float *samples, long count)
{
    double product = 0, power = 0, sums[2] = {0};
    for (long i = 0; i < count; i++) {
        const double a = reference[i], b = samples[i];
        product += a * b;
        power += a * a + b * b;
        sums[0] += a;
        sums[1] += b;
    }
    product -= sums[0] * sums[1] / (double)count;
    power -= (sums[0] * sums[0] + sums[1] * sums[1]) / (double)count;
    if (product >= OPPOSED * power / 2)
        return;
    for (long i = 0; i < count; i++)
        samples[i] = -samples[i];
}
