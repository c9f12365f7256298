#include "engine/colour/recipe.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "schema/text_forms.h"

/* Main colours this far apart in OKLab's plane of hues, some 60 degrees, are plainly different. */
#define UNLIKE_DISTANCE 0.12f
enum { SKIPS_MAX = 32 };

/* The parameters that hold hex colours, and the swatches that they set. */
static const struct {
    int slot, first_swatch, swatches;
} hex_lists[] = {
    {PARAM_PALETTE_COLOURS, ROLE_MAIN, ROLE_COUNT},
    {PARAM_PALETTE_FIXED_SKY, SWATCH_SKY, 1},
    {PARAM_PALETTE_FIXED_HORIZON, SWATCH_HORIZON, 1},
    {PARAM_PALETTE_FIXED_FOG, SWATCH_FOG, 1},
    {PARAM_PALETTE_FIXED_LIGHT, SWATCH_LIGHT, 1},
    {PARAM_PALETTE_FIXED_GRADIENT, SWATCH_GRADIENT, GRADIENT_STOPS},
};
enum { SCHEME_LIST, FIRST_FIXED_LIST };

_Static_assert(COUNT_OF(hex_lists) == RECIPE_HEX_LISTS, "a recipe holds every list");

bool recipe_read(struct recipe *recipe, const struct settings *settings)
{
    const uint32_t seed = settings_seed(settings, PARAM_SEED_PALETTE);
    const int harmony = settings_integer(settings, PARAM_PALETTE_HARMONY);
    const int number = settings_integer(settings, PARAM_PALETTE_NUMBER);
    bool changed = seed != recipe->seed || harmony != recipe->harmony || number != recipe->number;
    recipe->seed = seed;
    recipe->harmony = harmony;
    recipe->number = number;
    for (int list = 0; list < RECIPE_HEX_LISTS; list++) {
        const char *text = settings_text(settings, hex_lists[list].slot);
        if (strcmp(text, recipe->hex[list]) != 0) {
            snprintf(recipe->hex[list], LIVE_TEXT_SIZE, "%s", text);
            changed = true;
        }
    }
    return changed;
}

static int read_hex(const struct recipe *recipe, int list, struct oklab colours[GRADIENT_STOPS])
{
    float srgb[GRADIENT_STOPS][3];
    const int count = colours_parse(recipe->hex[list], srgb, hex_lists[list].swatches);
    for (int i = 0; i < count; i++)
        colours[i] = oklab_from_srgb(srgb[i]);
    return MAX(count, 0);
}

/* The colour that share of the way along a list. */
static struct oklab along(const struct oklab *colours, int count, float share)
{
    const float position = share * (float)(count - 1);
    const int below = (int)position;
    return oklab_mix(colours[below], colours[MIN(below + 1, count - 1)], position - (float)below);
}

static struct scheme scheme_of(const struct recipe *recipe, int number)
{
    const struct random palettes = random_stream(recipe->seed, "palette");
    struct oklab given[GRADIENT_STOPS];
    const int given_count = read_hex(recipe, SCHEME_LIST, given);
    return scheme_draw(random_branch(&palettes, number), recipe->harmony, given, given_count);
}

int recipe_next_unlike(const struct recipe *recipe, int from_number)
{
    const struct oklab present = scheme_of(recipe, recipe->number).colours[ROLE_MAIN];
    for (int skips = 0; skips < SKIPS_MAX; skips++) {
        const int number = (from_number + skips) % COUNTER_WRAP;
        const struct oklab other = scheme_of(recipe, number).colours[ROLE_MAIN];
        if (hypotf(other.a - present.a, other.b - present.b) >= UNLIKE_DISTANCE)
            return number;
    }
    return from_number;
}

void recipe_paint(const struct recipe *recipe, struct day_palette *day_palette)
{
    const struct scheme scheme = scheme_of(recipe, recipe->number);
    day_palette_paint(day_palette, &scheme);

    for (int list = FIRST_FIXED_LIST; list < RECIPE_HEX_LISTS; list++) {
        struct oklab given[GRADIENT_STOPS];
        const int count = read_hex(recipe, list, given), swatches = hex_lists[list].swatches;
        for (int i = 0; count > 0 && i < swatches; i++)
            day_palette_fix(day_palette, hex_lists[list].first_swatch + i,
                            along(given, count, (float)i / (float)MAX(swatches - 1, 1)));
    }
}
