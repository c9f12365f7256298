/* The daemon's own kick judges, for Python to call. */
#include "analysis/kick.h"

enum { RATE_HZ = 24000, HOP_FRAMES = RATE_HZ / HOPS_PER_SECOND };

void kick_probe_sizes(int sizes[4]);
int kick_probe_listen(const float *samples, int hops, const struct kick_judges *judges,
                      float *rise_hops, float *verdicts, float *early, float *late);

void kick_probe_sizes(int sizes[4])
{
    sizes[0] = EARLY_CUES;
    sizes[1] = LATE_CUES;
    sizes[2] = JUDGE_UNITS;
    sizes[3] = JUDGE_SECOND_UNITS;
}

/* Writes a row for each rise of the bass, and returns how many were judged in hindsight too. */
int kick_probe_listen(const float *samples, int hops, const struct kick_judges *judges,
                      float *rise_hops, float *verdicts, float *early, float *late)
{
    struct front_end front_end;
    struct kick kick = {0};
    int count = 0;
    front_end_init(&front_end, RATE_HZ, HOP_FRAMES);
    cpu_flush_denormals();
    for (int hop = 0; hop < hops; hop++, samples += HOP_FRAMES) {
        const float *const input[2] = {samples, samples};
        const float power = front_end_mix(&front_end, input, AUDIO_CHANNEL_LEFT);
        struct split split;
        front_end_split(&front_end, &split);
        const enum kick_verdict verdict = kick_step(&kick, judges, &split, power);
        if (kick.early_time == kick.now) {
            *rise_hops++ = (float)kick.now;
            *verdicts++ = verdict >= KICK_LIKELY ? 1 : 0;
            memcpy(early, kick.early_cues, sizeof kick.early_cues);
            early += EARLY_CUES;
        }
        if (kick.late_time == kick.now) {
            memcpy(late, kick.late_cues, sizeof kick.late_cues);
            late += LATE_CUES;
            count++;
        }
    }
    return count;
}
