#include "analysis/music_detect.h"

enum { SLICES_PER_STEP = 4 };

/* Two distances, so that no one tempo can hide by repeating exactly. */
static const int FAR_STEPS[2] = {6, 9};
static const float SMOOTH_SHARE = 0.2f;
static const float MUSIC_RATIO = 0.6f; /* hiss gives 0.46, and nearly all music over 0.7 */
static const float LEAST_CHANGE = 0.07f;

static float distance(const float *a, const float *b)
{
    float gaps[FLUX_BANDS];
    for (int band = 0; band < FLUX_BANDS; band++)
        gaps[band] = fabsf(a[band] - b[band]);
    return sum_of(gaps, FLUX_BANDS) / FLUX_BANDS;
}

void change_step(struct change *restrict change, const float logs[restrict FLUX_BANDS])
{
    for (int band = 0; band < FLUX_BANDS; band++)
        change->smooth[band] = lerp(change->smooth[band], logs[band], SMOOTH_SHARE);
    int64_t step = change->age / SLICES_PER_STEP;
    if (change->age++ % SLICES_PER_STEP)
        return;

    /* That the sound has begun at all is no sign of music. */
    if (step >= 2 * CHANGE_PAST) {
        float far = 0;
        for (int i = 0; i < COUNT_OF(FAR_STEPS); i++) {
            const float *then = change->past[(step - FAR_STEPS[i]) % CHANGE_PAST];
            change->far[i][step % CHANGE_WINDOW] = distance(change->smooth, then);
            far = fmaxf(far, sum_of(change->far[i], CHANGE_WINDOW));
        }
        change->near[step % CHANGE_WINDOW] = distance(logs, change->last_raw);
        change->changing = far > LEAST_CHANGE * CHANGE_WINDOW;
        change->moving_on = far > MUSIC_RATIO * sum_of(change->near, CHANGE_WINDOW);
    }
    memcpy(change->past[step % CHANGE_PAST], change->smooth, sizeof change->smooth);
    memcpy(change->last_raw, logs, sizeof change->last_raw);
}
