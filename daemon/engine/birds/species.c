#include "engine/birds/species.h"

#include "base/numbers.h"

enum {
    NOTES = 1 << ELEMENT_NOTE,
    SWOOPS = 1 << ELEMENT_SWOOP,
    CHIRPS = 1 << ELEMENT_CHIRP,
    TRILLS = 1 << ELEMENT_TRILL,
    WARBLES = 1 << ELEMENT_WARBLE,
};

/* A phrase's columns: kinds, elements, words, least repeats, seconds, pause, chance. */
// clang-format off
static const struct family families[FAMILY_COUNT] = {
    {"thrush", /* says each thing a few times, and thinks before the next */
     {{SWOOPS | WARBLES | CHIRPS, 3, 5, 2, {0.6f, 1.0f}, 0.28f, 1},
      {SWOOPS | NOTES | CHIRPS,   3, 5, 2, {0.5f, 0.9f}, 0.28f, 1},
      {TRILLS | CHIRPS,           2, 3, 1, {0.3f, 0.6f}, 0.28f, 0.5f}},
     .rounds = {1, 1.8f}, .pitch_hz = {2300, 3300}, .spread_octaves = 0.5f,
     .sweep = {0.7f, 1.1f}, .slowness = {0.7f, 1}, .brightness = {0.03f, 0.09f},
     .roughness = {0.1f, 0.25f}, .two_voiced = 0.3f, .looseness = 0.15f, .perch = {0.6f, 1}},
    {"finch", /* tumbles down through rattles to a flourish */
     {{CHIRPS | SWOOPS,           2, 2, 3, {0.5f, 0.9f}, 0.02f, 1},
      {CHIRPS,                    2, 3, 4, {0.5f, 0.9f}, 0.02f, 1},
      {CHIRPS,                    2, 2, 3, {0.3f, 0.7f}, 0.03f, 0.7f},
      {SWOOPS | TRILLS | WARBLES, 3, 2, 1, {0.1f, 0.2f}, 0.3f,  0.9f}},
     .rounds = {1, 1}, .pitch_hz = {3700, 5000}, .spread_octaves = 0.3f,
     .sweep = {0.9f, 1.2f}, .slowness = {0.7f, 1}, .brightness = {0.015f, 0.04f},
     .roughness = {0.15f, 0.3f}, .two_voiced = 0.1f, .looseness = 0.06f, .perch = {0.4f, 0.9f}},
    {"warbler", /* rambles, and hardly repeats itself */
     {{WARBLES | SWOOPS,          2, 7, 1, {0.1f, 0.2f}, 0.01f, 1},
      {CHIRPS | SWOOPS,           3, 7, 1, {0.1f, 0.3f}, 0.01f, 0.9f},
      {WARBLES | NOTES | TRILLS,  2, 7, 1, {0.1f, 0.2f}, 0.03f, 0.7f}},
     .rounds = {3, 6}, .pitch_hz = {3100, 4600}, .spread_octaves = 0.6f,
     .sweep = {0.7f, 1.1f}, .slowness = {0.5f, 0.75f}, .brightness = {0.02f, 0.06f},
     .roughness = {0.1f, 0.3f}, .two_voiced = 0.15f, .looseness = 0.3f, .perch = {0.1f, 0.7f}},
    {"tit", /* see-saws on a short figure */
     {{CHIRPS | NOTES,            1, 2, 2, {0.2f, 0.5f}, 0.04f, 1},
      {NOTES | SWOOPS | CHIRPS,   3, 3, 3, {1.2f, 2.2f}, 0.4f,  1}},
     .rounds = {1, 1}, .pitch_hz = {4200, 6200}, .spread_octaves = 0.45f,
     .sweep = {0.5f, 0.8f}, .slowness = {0.5f, 0.75f}, .brightness = {0.01f, 0.035f},
     .roughness = {0.08f, 0.2f}, .two_voiced = 0.05f, .looseness = 0.08f, .perch = {0.3f, 0.9f}},
    {"whistler", /* long slurs, then a volley of short ones */
     {{SWOOPS,                    2, 3, 2, {0.7f, 1.4f}, 0.04f, 1},
      {SWOOPS | CHIRPS,           1, 3, 4, {0.8f, 1.6f}, 0.08f, 0.9f},
      {WARBLES | TRILLS,          1, 2, 1, {0.1f, 0.2f}, 0.4f,  0.3f}},
     .rounds = {1, 1}, .pitch_hz = {2000, 2900}, .spread_octaves = 0.25f,
     .sweep = {1, 1.35f}, .slowness = {1.1f, 1.5f}, .brightness = {0.025f, 0.07f},
     .roughness = {0.15f, 0.35f}, .two_voiced = 0, .looseness = 0.1f, .perch = {0.3f, 1},
     .call = {.arch_octaves = {0.4f, -0.2f, 0.1f}, .plainness = 0.15f, .purity = 0.45f,
              .attack = 0.5f, .release = 0.6f, .rasp = {.rate_hz = 850, .depth = 0.22f}}},
    {"bunting", /* a few clear notes, a buzz and a rattle */
     {{NOTES | SWOOPS,            2, 2, 2, {0.4f, 0.8f}, 0.04f, 1},
      {TRILLS,                    1, 2, 1, {0.2f, 0.5f}, 0.03f, 0.9f},
      {CHIRPS,                    2, 3, 4, {0.4f, 0.9f}, 0.03f, 0.9f},
      {TRILLS | WARBLES,          2, 3, 1, {0.1f, 0.3f}, 0.4f,  0.7f}},
     .rounds = {1, 1}, .pitch_hz = {4300, 6200}, .spread_octaves = 0.4f,
     .sweep = {0.6f, 0.95f}, .slowness = {0.75f, 1.1f}, .brightness = {0.01f, 0.035f},
     .roughness = {0.15f, 0.35f}, .two_voiced = 0.1f, .looseness = 0.1f, .perch = {0, 0.18f}},
    {"crier", /* harsh calls, rich in harmonics, like a gull's or a jay's */
     {{NOTES | TRILLS,            1, 3, 1, {0.3f, 0.9f}, 0.1f,  1},
      {NOTES | SWOOPS,            2, 3, 3, {0.8f, 1.8f}, 0.3f,  0.9f}},
     .rounds = {1, 1}, .pitch_hz = {1300, 1800}, .spread_octaves = 0.15f,
     .sweep = {0.6f, 0.9f}, .slowness = {0.8f, 1.2f}, .brightness = {0.45f, 0.68f},
     .roughness = {0.35f, 0.6f}, .two_voiced = 0.15f, .looseness = 0.25f, .perch = {0, 1},
     .call = {.arch_octaves = {0.38f, -0.17f, -0.3f}, .plainness = 0.3f, .steadiness = 0.6f,
              .release = 0.7f, .twang = 2.2f, .rasp = {.rate_hz = 900, .depth = 0.68f}}},
    {"owl", /* low hoots, far apart, and a quaver */
     {{NOTES,                     2, 3, 1, {0.4f, 1.2f}, 0.35f, 1},
      {NOTES | CHIRPS,            2, 3, 1, {0.2f, 0.9f}, 0.15f, 0.8f},
      {NOTES | WARBLES,           1, 3, 1, {0.3f, 0.8f}, 0.5f,  0.9f}},
     .rounds = {1, 1}, .pitch_hz = {480, 900}, .spread_octaves = 0.2f,
     .sweep = {0.3f, 0.55f}, .slowness = {1.5f, 2.1f}, .brightness = {0.04f, 0.12f},
     .roughness = {0.1f, 0.2f}, .two_voiced = 0, .looseness = 0.7f, .perch = {0.5f, 0.9f},
     .nocturnal = true,
     .call = {.start_octaves = -0.35f, .arch_octaves = {0.2f, -0.15f, -0.42f}, .plainness = 0.25f,
              .steadiness = 0.3f, .purity = 0.85f, .attack = 0.6f, .release = 0.1f,
              .rasp = {.rate_hz = 280, .depth = 0.22f}, .waver = {.rate_hz = 60, .octaves = 0.1f}}},
};

/* How much the birds of the day sing at each hour from midnight, if they are awake. */
static const float chorus[24] = {
    0.2f, 0.2f,  0.2f,  0.2f, 0.4f,  0.85f, 1,     0.85f, 0.6f, 0.45f, 0.38f, 0.33f,
    0.3f, 0.28f, 0.28f, 0.3f, 0.35f, 0.42f, 0.52f, 0.5f,  0.3f, 0.2f,  0.2f,  0.2f,
};
// clang-format on

#define OWL_KEENNESS 0.3f
#define SLEEPING_KEENNESS 0.008f
#define LULL_DEPTH 0.85f

/* Every eight species hold one of each family, in an order of their own. The owl comes last, so
 * that a world of few species is not silent all day. */
static const struct family *family_of(const struct random *birds, int number)
{
    struct random shuffle = random_branch(birds, SPECIES_MAX + number / FAMILY_COUNT);
    int order[FAMILY_COUNT] = {[FAMILY_COUNT - 1] = FAMILY_COUNT - 1};
    for (int i = 0; i < FAMILY_COUNT - 1; i++) {
        const int other = random_below(&shuffle, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return &families[order[number % FAMILY_COUNT]];
}

static float draw(struct random *random, struct range range)
{
    return random_between(random, range.low, range.high);
}

static void draw_hours(struct species *species, struct random *random)
{
    const float morning = random_bell(random, 3.5f, 6), evening = random_bell(random, 17.5f, 22);
    species->wake_hour = species->family->nocturnal ? evening : morning;
    species->roost_hour = species->family->nocturnal ? morning : evening;
    species->lull_hour = random_between(random, 10.5f, 17);
    species->lull_hours = random_between(random, 1.5f, 4);
}

void species_init(struct species *species, uint32_t seed, int number)
{
    const struct random birds = random_stream(seed, "birds");
    const struct family *family = family_of(&birds, number);
    *species = (struct species){.family = family, .roots = random_branch(&birds, number)};

    struct random random = species_stream(species, BRANCH_TRAITS, 0);
    species->pitch_hz = draw(&random, family->pitch_hz);
    species->sweep = draw(&random, family->sweep);
    species->slowness = draw(&random, family->slowness);
    species->brightness = draw(&random, family->brightness);
    species->roughness = draw(&random, family->roughness);
    species->perch = draw(&random, family->perch);
    species->gap = random_bell(&random, 0.5f, 1.5f);
    species->cascade_octaves = random_bell(&random, -2, 1) * family->spread_octaves;
    for (int i = 0; i < PHRASES_MAX; i++)
        species->phrase_s[i] = draw(&random, family->phrases[i].seconds);
    species->strange_octaves = random_between(&random, 0, 1) - log2f(species->pitch_hz / 1500);
    species->strange_octaves -= random_between(&random, 0, 0.7f);
    species->talkativeness = random_bell(&random, 0.5f, 1.5f);
    draw_hours(species, &random);
}

struct random species_stream(const struct species *species, enum species_branch branch, int index)
{
    const struct random limb = random_branch(&species->roots, branch);
    return random_branch(&limb, index);
}

/* 1 between the hours of waking and roosting, with an hour's slope at each. */
static float wakefulness(const struct species *species, float hour)
{
    const float woken = smoothstep(hour - species->wake_hour + 0.5f);
    const float still_up = smoothstep(species->roost_hour - hour + 0.5f);
    return species->family->nocturnal ? MAX(woken, still_up) : MIN(woken, still_up);
}

float species_keenness(const struct species *species, float hour)
{
    float keenness = OWL_KEENNESS;
    if (!species->family->nocturnal) {
        const int whole = CLAMP((int)hour, 0, 23);
        const float lull = smoothstep(species->lull_hours - fabsf(hour - species->lull_hour));
        keenness = lerp(chorus[whole], chorus[(whole + 1) % 24], hour - (float)whole) *
                   (1 - LULL_DEPTH * lull);
    }
    return species->talkativeness * lerp(SLEEPING_KEENNESS, keenness, wakefulness(species, hour));
}
