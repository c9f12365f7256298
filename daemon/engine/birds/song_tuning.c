#include "engine/birds/song_tuning.h"

#include "base/numbers.h"

static const float C0_HZ = 16.3516f;

/* From the major tonic. These five clash with no chord of the key, or of its relative minor. */
static const float PENTATONIC_SEMITONES[] = {0, 2, 4, 7, 9};

/* How far the contour lies above its start, on average. */
static float mean_octaves(const struct syllable *syllable)
{
    float mean = 0, from = 0;
    for (int i = 0; i < SYLLABLE_RAMPS; i++) {
        const struct ramp *ramp = &syllable->ramps[i];
        const float during = (ramp->until - from) * (0.5f + ramp->bend / 6);
        mean += ramp->octaves * (during + 1 - ramp->until);
        from = ramp->until;
    }
    return mean;
}

void song_tuning_apply(struct syllable *syllable, const struct key *key)
{
    const float octaves = log2f(syllable->pitch_hz / C0_HZ) + mean_octaves(syllable);
    const float above_tonic =
        octaves * SEMITONES_PER_OCTAVE - (float)key_major_tonic(key) - key->tuning_semitones;
    float least = SEMITONES_PER_OCTAVE;
    for (int i = 0; i < COUNT_OF(PENTATONIC_SEMITONES); i++) {
        const float move = remainderf(PENTATONIC_SEMITONES[i] - above_tonic, SEMITONES_PER_OCTAVE);
        if (fabsf(move) < fabsf(least))
            least = move;
    }
    syllable->pitch_hz *= exp2f(least / SEMITONES_PER_OCTAVE);
}
