#include "analysis/intensity.h"

#include <assert.h>

/* These shares of the remembered looks lie under what reads as 0, as USUAL, and as 1. */
static const float LOW_SHARE = 0.05f, USUAL_SHARE = 0.5f, HIGH_SHARE = 0.97f;
static const float USUAL = 0.62f;

/* The least distances from the usual fullness to 0 and to 1, so that a steady loop stays put. */
static const float LEAST_FALL_DB = 3, LEAST_RISE_DB = 1.3f;

/* A fall counts once it has lasted this long, so that a fill or a gap does not. */
static const float HOLD_S = 1.4f;

/* The first index whose value is not below this one. */
static int rank_of(const struct intensity *intensity, float db)
{
    int low = 0, high = intensity->count;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (intensity->sorted_db[middle] < db)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void intensity_remember(struct intensity *intensity, float fullness_db)
{
    float *sorted = intensity->sorted_db;
    if (intensity->count == TRAIL_LENGTH) {
        const int oldest =
            rank_of(intensity, trail_past(&intensity->fullness_db)[TRAIL_LENGTH - 1]);
        assert(oldest < TRAIL_LENGTH);
        intensity->count--;
        memmove(sorted + oldest, sorted + oldest + 1, (intensity->count - oldest) * sizeof(float));
    }
    const int rank = rank_of(intensity, fullness_db);
    memmove(sorted + rank + 1, sorted + rank, (intensity->count - rank) * sizeof(float));
    sorted[rank] = fullness_db;
    intensity->count++;
    trail_add(&intensity->fullness_db, fullness_db);
}

static float percentile(const struct intensity *intensity, float share)
{
    return intensity->sorted_db[(int)(share * (float)intensity->count)];
}

float intensity_now(const struct intensity *intensity)
{
    assert(intensity->count > 0);
    const float usual_db = percentile(intensity, USUAL_SHARE);
    const int held = MIN(looks_in(HOLD_S), intensity->count);
    const float over_db = highest_of(trail_past(&intensity->fullness_db), held) - usual_db;
    if (over_db < 0) {
        const float fall_db = MAX(usual_db - percentile(intensity, LOW_SHARE), LEAST_FALL_DB);
        return USUAL * MAX(1 + over_db / fall_db, 0);
    }
    const float rise_db = MAX(percentile(intensity, HIGH_SHARE) - usual_db, LEAST_RISE_DB);
    return lerp(USUAL, 1, MIN(over_db / rise_db, 1));
}
