/* The figures here, and the order of the draws, are what a seed means: they must not change. */
#include "engine/colour/scheme.h"

#include "schema/settings.h"

#define YELLOW_DEGREES 100.0f
#define YELLOW_LIFT 0.42f
#define FULL_CHROMA 0.09f

/* How far round the hue circle each role lies from the main colour. */
static const float turns_degrees[][ROLE_COUNT] = {
    [PALETTE_HARMONY_ANALOGOUS] = {0, 35, 70}, [PALETTE_HARMONY_COMPLEMENTARY] = {0, 15, 180},
    [PALETTE_HARMONY_SPLIT] = {0, 150, 210},   [PALETTE_HARMONY_TRIADIC] = {0, 120, 240},
    [PALETTE_HARMONY_MONOCHROME] = {0, 0, 0},
};

/* What PALETTE_HARMONY_ANY picks from: the calmer harmonies make the better landscapes. */
static const enum PALETTE_HARMONY lottery[] = {
    PALETTE_HARMONY_ANALOGOUS,     PALETTE_HARMONY_ANALOGOUS,     PALETTE_HARMONY_ANALOGOUS,
    PALETTE_HARMONY_COMPLEMENTARY, PALETTE_HARMONY_COMPLEMENTARY, PALETTE_HARMONY_COMPLEMENTARY,
    PALETTE_HARMONY_SPLIT,         PALETTE_HARMONY_SPLIT,         PALETTE_HARMONY_TRIADIC,
    PALETTE_HARMONY_MONOCHROME,
};

static const struct {
    struct range lightness, chroma;
} tones[ROLE_COUNT] = {
    [ROLE_MAIN] = {{0.50f, 0.62f}, {0.085f, 0.15f}},
    [ROLE_SECONDARY] = {{0.72f, 0.82f}, {0.08f, 0.13f}},
    [ROLE_ACCENT] = {{0.66f, 0.76f}, {0.17f, 0.23f}},
};

float scheme_colourfulness(struct oklab colour)
{
    return MIN(oklab_chroma(colour) / FULL_CHROMA, 1.0f);
}

/* The share of the way to white that a hue needs to stay clean: dark yellow is olive or brown. */
static float yellow_lift(float hue_degrees)
{
    const float nearness = MAX(cosf((hue_degrees - YELLOW_DEGREES) * RADIANS_PER_DEGREE), 0.0f);
    return YELLOW_LIFT * nearness * nearness;
}

struct scheme scheme_draw(struct random random, enum PALETTE_HARMONY harmony,
                          const struct oklab *given, int given_count)
{
    const enum PALETTE_HARMONY drawn_harmony = lottery[random_below(&random, COUNT_OF(lottery))];
    const float drawn_hue = random_between(&random, 0, 360);
    const float way_round = random_below(&random, 2) ? 1 : -1;
    const float *turns = turns_degrees[harmony == PALETTE_HARMONY_ANY ? drawn_harmony : harmony];
    const float main_hue = given_count ? oklab_hue_degrees(given[ROLE_MAIN]) : drawn_hue;
    const float strength = given_count ? scheme_colourfulness(given[ROLE_MAIN]) : 1;

    struct scheme scheme;
    for (int role = 0; role < ROLE_COUNT; role++) {
        const float hue = main_hue + way_round * turns[role];
        const float lightness =
            random_bell(&random, tones[role].lightness.low, tones[role].lightness.high);
        const float chroma = random_bell(&random, tones[role].chroma.low, tones[role].chroma.high);
        const float lifted = lerp(lightness, 1, yellow_lift(hue));
        scheme.colours[role] =
            role < given_count ? given[role] : oklab_polar(lifted, chroma * strength, hue);
    }
    return scheme;
}
