/* The gate, and the slow features: level, bands, brightness and energy, with automatic gain. */
#pragma once

#include "analysis/dsp.h"
#include "analysis/heard.h"

/* Zeroed, it has been closed for a moment. */
struct gate {
    float power; /* smoothed */
    int hold_hops;
    bool sounding; /* above the threshold now; `heard.active` also spans short rests */
};

/* Takes a hop's mean square, and sets `active` and `level_db`. */
void gate_step(struct gate *gate, float power, const struct listen_options *options,
               struct heard *heard);

/* The highest amplitude of the last few seconds: what reads as 1. */
enum { CEILING_BLOCKS = 6 };
struct ceiling {
    float value;
    float peaks[CEILING_BLOCKS];
};

/* One slice, as amplitudes. */
struct slice_levels {
    float level, bands[BAND_COUNT];
    float powers[SPECTRUM_BANDS]; /* these alone are mean squares */
    float centre_hz;
    float drive;  /* how much new sound it brings, whatever the gain */
    bool musical; /* the gain rises only on music */
};

struct levels {
    int64_t age;
    struct ceiling level, bands[BAND_COUNT];
    float mean_power, mean_ceiling, mean_drive;
};

void levels_init(struct levels *levels);

/* Once a slice. A closed gate needs no `measured`. */
void levels_step(struct levels *levels, const struct slice_levels *measured,
                 const struct listen_options *options, struct heard *heard);
