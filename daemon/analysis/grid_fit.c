#include "analysis/grid_fit.h"

/* In blocks of half a millisecond: how far from the beat an attack is sought, and the spans that
 * are compared. */
enum { BLOCKS_PER_SLICE = 20, SEARCH = 70, AFTER = 8, BEFORE = 24 };

static const float ATTACK_RATIO = 2;
/* An attack further than the first from the line is left out; the second bounds the RMS of the
 * rest. */
static const double STRAY_SLICES = 0.3, SCATTER_SLICES = 0.15;
static const int FIT_LENGTHS[] = {GRID_FIT_BEATS, 24, 16, 12, 8, 6};

void grid_fit_init(struct grid_fit *grid_fit, double samples_per_slice, double delay_slices)
{
    int length = (int)lround(samples_per_slice / BLOCKS_PER_SLICE);
    *grid_fit = (struct grid_fit){.block_length = length,
                                  .block_slices = length / samples_per_slice,
                                  .delay_slices = delay_slices};
    for (int i = 0; i < GRID_FIT_BEATS; i++)
        grid_fit->attacks[i] = NAN;
}

VECTORISED void grid_fit_feed(struct grid_fit *grid_fit, const float *samples, int count)
{
    enum { STEPS_MAX = 256 };
    float steps[STEPS_MAX];
    count = MIN(count, STEPS_MAX);
    steps[0] = samples[0] - grid_fit->last_sample;
    for (int i = 1; i < count; i++)
        steps[i] = samples[i] - samples[i - 1];
    grid_fit->last_sample = samples[count - 1];

    for (int done = 0; done < count;) {
        int length = MIN(count - done, grid_fit->block_length - grid_fit->filled);
        grid_fit->energy += dot_of(steps + done, steps + done, length);
        done += length;
        grid_fit->filled += length;
        if (grid_fit->filled == grid_fit->block_length) {
            trail_add(&grid_fit->energies, grid_fit->energy);
            grid_fit->blocks++;
            grid_fit->filled = 0;
            grid_fit->energy = 0;
        }
    }
}

static double find_attack(const struct grid_fit *grid_fit, double time)
{
    const float *past = trail_past(&grid_fit->energies);
    double newest = (double)grid_fit->blocks - 1, attack = NAN;
    int centre = (int)lround(newest - (time + grid_fit->delay_slices) / grid_fit->block_slices);
    int oldest = MIN(centre + SEARCH, TRAIL_LENGTH - BEFORE - 1);
    float best = 0;
    for (int age = MAX(centre - SEARCH, AFTER - 1); age <= oldest; age++) {
        float after = sum_of(past + age - (AFTER - 1), AFTER) / AFTER;
        float excess = after - ATTACK_RATIO * sum_of(past + age + 1, BEFORE) / BEFORE;
        if (excess > best) {
            best = excess;
            attack = (newest - age) * grid_fit->block_slices - grid_fit->delay_slices;
        }
    }
    return attack;
}

/* Least squares through the times that are numbers; index i is i beats ago. */
static struct even_beats fit_beats(const double *times, int length, int kept)
{
    double mean_index = 0, mean_time = 0, hop = 0, spread = 0;
    for (int i = 0; i < length; i++) {
        if (!isnan(times[i])) {
            mean_index += (double)i / kept;
            mean_time += times[i] / kept;
        }
    }
    for (int i = 0; i < length; i++) {
        if (!isnan(times[i])) {
            hop += (i - mean_index) * (times[i] - mean_time);
            spread += (i - mean_index) * (i - mean_index);
        }
    }
    double period = -hop / spread;
    return (struct even_beats){mean_time + period * mean_index, period};
}

/* Fits the newest attacks, leaving out up to a quarter that stray. */
static bool fit_newest(const double attacks[GRID_FIT_BEATS], int length, struct even_beats *even)
{
    double times[GRID_FIT_BEATS];
    int kept = 0;
    for (int i = 0; i < length; i++) {
        times[i] = attacks[i];
        kept += !isnan(times[i]);
    }
    for (; 4 * kept >= 3 * length && !(isnan(times[0]) && isnan(times[1])); kept--) {
        *even = fit_beats(times, length, kept);
        int worst = 0;
        double worst_error = 0, squares = 0;
        for (int i = 0; i < length; i++) {
            double error = isnan(times[i]) ? 0 : fabs(times[i] - (even->time - i * even->period));
            squares += error * error;
            if (error > worst_error) {
                worst_error = error;
                worst = i;
            }
        }
        if (worst_error <= STRAY_SLICES)
            return squares <= kept * SCATTER_SLICES * SCATTER_SLICES;
        times[worst] = NAN;
    }
    return false;
}

void grid_fit_beat(struct grid_fit *grid_fit, double time)
{
    memmove(grid_fit->attacks + 1, grid_fit->attacks, (GRID_FIT_BEATS - 1) * sizeof(double));
    grid_fit->attacks[0] = find_attack(grid_fit, time);
    grid_fit->fits = false;
    for (int i = 0; i < COUNT_OF(FIT_LENGTHS) && !grid_fit->fits; i++)
        grid_fit->fits = fit_newest(grid_fit->attacks, FIT_LENGTHS[i], &grid_fit->even);
}
