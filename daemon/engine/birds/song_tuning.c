#include "engine/birds/song_tuning.h"

#include "base/numbers.h"

static const float C0_HZ = 16.3516f;

/* From the major tonic. These five clash with no chord of the key, or of its relative minor. */
static const float PENTATONIC_SEMITONES[] = {0, 2, 4, 7, 9};

/* The shares of the syllable between which the note is held. */
static const float HOLD_FROM = 0.2f, HOLD_UNTIL = 0.85f;
/* A wider vibrato would hide the note. */
static const float VIBRATO_MAX_OCTAVES = 0.03f;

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

static float narrowed(float vibrato_octaves)
{
    return CLAMP(vibrato_octaves, -VIBRATO_MAX_OCTAVES, VIBRATO_MAX_OCTAVES);
}

static void hold_at(struct syllable *syllable, float held_octaves)
{
    _Static_assert(SYLLABLE_RAMPS == 3, "in, held and out");
    struct ramp *ramps = syllable->ramps;
    const float end_octaves = ramps[0].octaves + ramps[1].octaves + ramps[2].octaves;
    ramps[0] = (struct ramp){.until = HOLD_FROM, .octaves = held_octaves, .bend = 1};
    ramps[1] = (struct ramp){.until = HOLD_UNTIL};
    ramps[2] = (struct ramp){.until = 1, .octaves = end_octaves - held_octaves, .bend = -1};
    syllable->flutter.octaves[0] = narrowed(syllable->flutter.octaves[0]);
    syllable->flutter.octaves[1] = narrowed(syllable->flutter.octaves[1]);
    syllable->sway.octaves = narrowed(syllable->sway.octaves);
    syllable->waver.octaves = narrowed(syllable->waver.octaves);
}

void song_tuning_apply(struct syllable *syllable, const struct key *key)
{
    const float held_octaves = mean_octaves(syllable);
    hold_at(syllable, held_octaves);
    const float octaves = log2f(syllable->pitch_hz / C0_HZ) + held_octaves;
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
