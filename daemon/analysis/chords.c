#include "analysis/chords.h"

enum { NEIGHBOURS = 5 };

static const float CHORD_MEMORY_S = 3;
static const float NOTE_COMPRESSION = 3;
static const float LEAST_VARIANCE = 0.001f; /* so that a held chord's shimmer is no change */

VECTORISED void chords_find_notes(const float harmony[restrict HARMONY_BANDS], float level,
                                  float notes[restrict HARMONY_BANDS])
{
    float logs[HARMONY_BANDS], gain = NOTE_COMPRESSION / (level + 1e-9f);
    for (int band = 0; band < HARMONY_BANDS; band++)
        logs[band] = quick_log(1 + gain * harmony[band]);
    for (int band = 0; band < HARMONY_BANDS; band++) {
        int first = CLAMP(band - NEIGHBOURS / 2, 0, HARMONY_BANDS - NEIGHBOURS);
        notes[band] = MAX(logs[band] - sum_of(logs + first, NEIGHBOURS) / NEIGHBOURS, 0);
    }
}

void chords_step(struct chords *chords, const float harmony[HARMONY_BANDS])
{
    float share = mean_share(CHORD_MEMORY_S / SLICES_PER_HARMONY, chords->count);
    chords->level = lerp(chords->level, sum_of(harmony, HARMONY_BANDS) / HARMONY_BANDS, share);
    float *notes = chords->notes, *chroma = chords->chromas[chords->count % CHORDS_PAST];
    chords_find_notes(harmony, chords->level, notes);
    memset(chroma, 0, sizeof chords->chromas[0]);
    for (int band = 0; band < HARMONY_BANDS; band++)
        chroma[band % PITCH_CLASSES] += notes[band];

    const float *before = chords->chromas[(chords->count + 1) % CHORDS_PAST];
    float change = unlikeness(chroma, before, PITCH_CLASSES);
    chords->mean = lerp(chords->mean, change, share);
    change -= chords->mean;
    chords->variance = lerp(chords->variance, change * change, share);
    chords->change = change / sqrtf(chords->variance + LEAST_VARIANCE);
    chords->count++;
}
