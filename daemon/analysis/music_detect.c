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

void music_detect_step(struct music_detect *restrict music_detect,
                       const float logs[restrict FLUX_BANDS])
{
    for (int band = 0; band < FLUX_BANDS; band++)
        music_detect->smooth[band] = lerp(music_detect->smooth[band], logs[band], SMOOTH_SHARE);
    int64_t step = music_detect->age / SLICES_PER_STEP;
    if (music_detect->age++ % SLICES_PER_STEP)
        return;

    /* That the sound has begun at all is no sign of music. */
    if (step >= 2 * MUSIC_DETECT_PAST) {
        float far = 0;
        for (int i = 0; i < COUNT_OF(FAR_STEPS); i++) {
            const float *then = music_detect->past[(step - FAR_STEPS[i]) % MUSIC_DETECT_PAST];
            music_detect->far[i][step % MUSIC_DETECT_WINDOW] = distance(music_detect->smooth, then);
            far = fmaxf(far, sum_of(music_detect->far[i], MUSIC_DETECT_WINDOW));
        }
        music_detect->near[step % MUSIC_DETECT_WINDOW] = distance(logs, music_detect->last_raw);
        music_detect->changing = far > LEAST_CHANGE * MUSIC_DETECT_WINDOW;
        music_detect->moving_on =
            far > MUSIC_RATIO * sum_of(music_detect->near, MUSIC_DETECT_WINDOW);
    }
    memcpy(music_detect->past[step % MUSIC_DETECT_PAST], music_detect->smooth,
           sizeof music_detect->smooth);
    memcpy(music_detect->last_raw, logs, sizeof music_detect->last_raw);
}
