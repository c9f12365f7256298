/* The music's levels over the last bar. A whole bar holds every drum once, so a steady loop gives
 * steady levels. They are read about four times a second, and each reading is a look. */
#pragma once

#include "analysis/dsp.h"
#include "analysis/heard.h"

enum {
    SLICES_PER_BLOCK = 2,
    BLOCKS_PER_LOOK = 12,
    BLOCKS_KEPT = 192, /* more than the longest bar, and than two bars of dance music */
};

#define LOOK_S ((float)(SLICES_PER_BLOCK * BLOCKS_PER_LOOK) / SLICES_PER_SECOND)

/* Below 190 Hz, up to 1.8 kHz, and above. */
enum broad_band { BROAD_BASS, BROAD_MID, BROAD_TREBLE, BROAD_BANDS };

/* Zeroed, it is new. */
struct bar_levels {
    int64_t slices, looks;
    float blocks[BLOCKS_KEPT][SPECTRUM_BANDS]; /* a ring of mean squares */
    float usual[SPECTRUM_BANDS];               /* the mean square over the last minutes */
    int usual_looks;                           /* how many looks are in that mean */

    /* The results, one for each look. */
    float bar_s;
    struct trail db[BROAD_BANDS]; /* the mean of the levels in dB of a broad band's own bands */
    float fullness_db;            /* the same over all bands, with the bass counted twice */
};

/* Takes a slice's mean squares. Returns true if there is a new look. `beat_s` is 0 if unknown. */
bool bar_levels_step(struct bar_levels *levels, const float powers[SPECTRUM_BANDS], float beat_s);

/* The mean square in a broad band over a span that ended `ago_s` ago. */
float bar_levels_power(const struct bar_levels *levels, enum broad_band band, float ago_s,
                       float span_s);

/* The same over the last minutes. */
float bar_levels_usual_power(const struct bar_levels *levels, enum broad_band band);

/* After a silence: the next look waits for a whole bar of sound. */
void bar_levels_restart(struct bar_levels *levels);

static inline int looks_in(float seconds)
{
    return (int)(seconds / LOOK_S + 0.5f);
}
