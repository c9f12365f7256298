/* A landscape's colours, painted from a scheme once for each mood of the day, both dark and bright.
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
enum mood { MOOD_NIGHT, MOOD_TWILIGHT, MOOD_SUNRISE, MOOD_DAY, MOOD_SUNSET, MOOD_COUNT };

struct swatches {
    struct oklab colours[SWATCH_COUNT];
};

struct scenery {
    struct swatches dark[MOOD_COUNT], bright[MOOD_COUNT];
    struct oklab horizon_glow, fog_glow; /* what a build lights them with */
};

/* Shares that add up to 1. */
struct moods {
    float shares[MOOD_COUNT];
};

void scenery_paint(struct scenery *scenery, const struct scheme *scheme);

/* Gives one swatch the same colour at every hour, rise and glow. */
void scenery_fix(struct scenery *scenery, int swatch, struct oklab colour);

/* Moves the scenery that share of the way to another. */
void scenery_blend(struct scenery *scenery, const struct scenery *goal, float share);

/* The moods of an hour, 0..24; with a tint of 0 it is always day. */
struct moods scenery_moods(float hour, float tint);

/* The colours at a rise from 0, dark, to 1, bright. */
struct swatches scenery_view(const struct scenery *scenery, const struct moods *moods, float rise);

/* Lights the horizon and the fog of a view of that scenery, by a glow from 0 to 1. */
void scenery_glow(const struct scenery *scenery, float glow, struct swatches *view);

/* A "painting" record for each mood, dark and then bright, and a "glow". Loading keeps what the
 * archive lacks. */
void scenery_save(const struct scenery *scenery, struct archive *archive);
void scenery_load(struct scenery *scenery, const struct archive *archive);
