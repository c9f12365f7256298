/* Stage 5 of the tracker: finds the downbeat and the meter from what happens on each beat. */
#pragma once

#include "analysis/chords.h"
#include "analysis/flux.h"
#include "analysis/network.h"

enum { METER_MAX = 12 };

enum bar_cue {
    CUE_NEW_NOTES,
    CUE_HARMONY,
    CUE_TIMBRE,
    CUE_BASS,
    CUE_BASS_RISE,
    CUE_TREBLE,
    BAR_CUES
};

/* The weight of each beat of a bar of one length, for the last beat judged. */
struct cycle {
    int meter;
    float weights[METER_MAX];
};

/* Zeroed, it is new. */
struct bars {
    /* Summed since the last beat. */
    int slices, harmonies;
    float timbre[FLUX_BANDS], harmony[HARMONY_BANDS];
    float places[BAR_PLACES]; /* the network's chances; later slices count for more */
    float harmony_level;
    struct trail bass, treble;
    /* Of the beats before. */
    int beats;
    float last_notes[HARMONY_BANDS], last_timbres[2][FLUX_BANDS];
    float means[BAR_CUES], variances[BAR_CUES];

    int asked_meter;
    struct cycle cycles[2];
    int meter;
    int64_t number; /* of the last beat; a multiple of the meter is a downbeat */
};

/* Takes a slice. `harmony` is a long-windowed spectrum, or NULL if there is no new one. */
void bars_step(struct bars *bars, const struct flux *flux, const struct novelty *novelty,
               const float *harmony, const struct opinion *opinion);

/* Takes a beat, and numbers it. The one before it lies `age` slices back. A `meter` of 0 chooses
 * between 3 and 4. */
void bars_beat(struct bars *bars, int age, bool regular, int meter);

/* Takes a beat that tells nothing, and counts on. */
void bars_count_on(struct bars *bars, int meter);
