/* A landscape's colours, painted from a scheme once for each time of day, both dark and bright.
 * The colours of any hour and rise are then a blend of those few paintings. */
#pragma once

#include "engine/colour/scheme.h"
#include "messages/archive.h"

enum { GRADIENT_STOPS = 8 };

/* The scheme's three roles come first. */
enum swatch {
    SWATCH_SKY = ROLE_COUNT,
    SWATCH_HORIZON,
    SWATCH_FOG,
    SWATCH_LIGHT,
    SWATCH_GRADIENT,
    SWATCH_COUNT = SWATCH_GRADIENT + GRADIENT_STOPS,
};

/* Saved states number them in this order. */
enum time_of_day {
    TIME_NIGHT,
    TIME_TWILIGHT,
    TIME_SUNRISE,
    TIME_DAY,
    TIME_SUNSET,
    TIME_OF_DAY_COUNT
};

struct swatches {
    struct oklab colours[SWATCH_COUNT];
};

struct day_palette {
    struct swatches dark[TIME_OF_DAY_COUNT], bright[TIME_OF_DAY_COUNT];
    struct oklab horizon_glow, fog_glow; /* what a build lights them with */
};

/* Shares that add up to 1. */
struct day_mix {
    float shares[TIME_OF_DAY_COUNT];
};

void day_palette_paint(struct day_palette *day_palette, const struct scheme *scheme);

/* Gives one swatch the same colour at every hour, rise and glow. */
void day_palette_fix(struct day_palette *day_palette, int swatch, struct oklab colour);

/* Moves the day palette that share of the way to another. */
void day_palette_blend(struct day_palette *day_palette, const struct day_palette *goal,
                       float share);

/* The shares of the times of day at an hour, 0..24; with a tint of 0 it is always day. */
struct day_mix day_palette_mix(float hour, float tint);

/* The colours at a rise from 0, dark, to 1, bright. */
struct swatches day_palette_view(const struct day_palette *day_palette,
                                 const struct day_mix *day_mix, float rise);

/* Lights the horizon and the fog of a view of that day palette, by a glow from 0 to 1. */
void day_palette_glow(const struct day_palette *day_palette, float glow, struct swatches *view);

/* A "painting" record for each time of day, dark and then bright, and a "glow". Loading keeps what
 * the archive lacks. */
void day_palette_save(const struct day_palette *day_palette, struct archive *archive);
void day_palette_load(struct day_palette *day_palette, const struct archive *archive);
