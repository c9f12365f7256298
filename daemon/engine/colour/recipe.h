/* All the settings that a day palette is painted from. */
#pragma once

#include "engine/colour/day_palette.h"
#include "schema/settings.h"

/* /palette/colours, and the five fixed colours. */
enum { RECIPE_HEX_LISTS = 6 };

struct recipe {
    uint32_t seed;
    int harmony, number;
    char hex[RECIPE_HEX_LISTS][LIVE_TEXT_SIZE];
};

/* Returns whether the recipe changed. */
bool recipe_read(struct recipe *recipe, const struct settings *settings);

/* The first number from that one whose main colour is unlike the present. If none is, as when the
 * user gives the main colour, it is that one. */
int recipe_next_unlike(const struct recipe *recipe, int from_number);

void recipe_paint(const struct recipe *recipe, struct day_palette *day_palette);
