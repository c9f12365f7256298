/* The ranges here are those of real songbirds: syllables of 20 to 500 ms, gaps of 10 to 200 ms,
 * sweeps of up to some 250 kHz a second, and trills of up to some 60 Hz, above which they buzz. */
#include "engine/birds/vocabulary.h"

#include "base/numbers.h"

static float either_way(struct random *random, float upward_chance)
{
    return random_unit(random) < upward_chance ? 1.0f : -1.0f;
}

/* A bell curve over ratios, for lengths and rates. */
static float bell_ratio(struct random *random, float low, float high)
{
    return low * powf(high / low, random_bell(random, 0, 1));
}

static struct ramp draw_ramp(struct random *random, float until, float low, float high)
{
    const float octaves = random_between(random, low, high);
    return (struct ramp){until, octaves, random_between(random, -1, 1)};
}

static void draw_envelope(struct syllable *syllable, struct random *random, float shortest,
                          float longest)
{
    syllable->attack = random_between(random, shortest, longest);
    syllable->release = random_between(random, shortest, longest);
}

/* A held whistle: scooped into, never quite level, and let fall. */
static void draw_note(struct element *element, struct random *random)
{
    struct syllable *s = &element->syllable;
    const float way_in = either_way(random, 0.7f), way_out = either_way(random, 0.2f);
    element->seconds = bell_ratio(random, 0.09f, 0.5f);
    element->gap_s = bell_ratio(random, 0.03f, 0.18f);
    s->ramps[0] =
        draw_ramp(random, random_between(random, 0.12f, 0.35f), 0.2f * way_in, 0.55f * way_in);
    s->ramps[0].bend = 1;
    s->ramps[1] = draw_ramp(random, random_between(random, 0.6f, 0.85f), -0.25f, 0.1f);
    s->ramps[2] = draw_ramp(random, 1, 0.15f * way_out, 0.55f * way_out);
    s->ramps[2].bend = -1;
    s->flutter.rate_hz = bell_ratio(random, 15, 90);
    s->flutter.octaves[1] = random_between(random, 0.005f, 0.04f);
    s->flutter.tremolo = random_between(random, 0.05f, 0.35f);
    draw_envelope(s, random, 0.15f, 0.5f);
}

/* One long slur, with a hook at either end. */
static void draw_swoop(struct element *element, struct random *random)
{
    struct syllable *s = &element->syllable;
    const float way = either_way(random, 0.45f);
    element->seconds = bell_ratio(random, 0.07f, 0.33f);
    element->gap_s = bell_ratio(random, 0.025f, 0.14f);
    s->ramps[0] = draw_ramp(random, random_between(random, 0.1f, 0.35f), -0.35f * way, 0.2f * way);
    s->ramps[1] = draw_ramp(random, random_between(random, 0.7f, 0.92f), 0.45f * way, way);
    s->ramps[2] = draw_ramp(random, 1, -0.45f * way, 0.15f * way);
    s->flutter.rate_hz = bell_ratio(random, 30, 140);
    s->flutter.octaves[0] = random_between(random, 0, 0.025f);
    s->flutter.octaves[1] = random_between(random, 0, 0.025f);
    s->flutter.tremolo = random_between(random, 0, 0.3f);
    draw_envelope(s, random, 0.15f, 0.55f);
}

/* A flick: a steep stroke, a chevron or a tick. */
static void draw_chirp(struct element *element, struct random *random)
{
    struct syllable *s = &element->syllable;
    const float way = either_way(random, 0.25f);
    element->seconds = bell_ratio(random, 0.022f, 0.11f);
    element->gap_s = bell_ratio(random, 0.012f, 0.08f);
    s->ramps[0] = draw_ramp(random, random_between(random, 0.15f, 0.45f), -0.55f * way, 0.2f * way);
    s->ramps[0].bend = 1;
    s->ramps[1] = draw_ramp(random, random_between(random, 0.7f, 0.9f), 0.4f * way, 0.95f * way);
    s->ramps[2] = draw_ramp(random, 1, -0.2f * way, 0.2f * way);
    s->flutter.rate_hz = bell_ratio(random, 60, 200);
    s->flutter.tremolo = random_between(random, 0, 0.3f);
    draw_envelope(s, random, 0.2f, 0.5f);
}

/* A roll of pulses on one breath; the faster ones are buzzes. */
static void draw_trill(struct element *element, struct random *random)
{
    struct syllable *s = &element->syllable;
    element->seconds = bell_ratio(random, 0.18f, 0.7f);
    element->gap_s = bell_ratio(random, 0.02f, 0.12f);
    s->ramps[0] = draw_ramp(random, 0.2f, -0.1f, 0.2f);
    s->ramps[1] = draw_ramp(random, 0.8f, -0.3f, 0.2f);
    s->ramps[2] = draw_ramp(random, 1, -0.2f, 0.1f);
    s->flutter.rate_hz = bell_ratio(random, 14, 150);
    s->flutter.quickening = random_bell(random, -0.3f, 0.3f);
    s->flutter.octaves[0] = random_between(random, 0.12f, 0.3f);
    s->flutter.octaves[1] = random_between(random, 0.12f, 0.3f);
    s->flutter.skew = random_between(random, -1, 1);
    s->flutter.tremolo = random_between(random, 0.7f, 1);
    draw_envelope(s, random, 0.1f, 0.4f);
}

/* A liquid, uneven wavering: the sway pulls the flutter about. */
static void draw_warble(struct element *element, struct random *random)
{
    struct syllable *s = &element->syllable;
    element->seconds = bell_ratio(random, 0.14f, 0.55f);
    element->gap_s = bell_ratio(random, 0.015f, 0.1f);
    s->ramps[0] = draw_ramp(random, random_between(random, 0.2f, 0.4f), -0.3f, 0.35f);
    s->ramps[1] = draw_ramp(random, random_between(random, 0.6f, 0.8f), -0.35f, 0.3f);
    s->ramps[2] = draw_ramp(random, 1, -0.35f, 0.25f);
    s->flutter.rate_hz = bell_ratio(random, 9, 36);
    s->flutter.quickening = random_bell(random, -0.5f, 0.7f);
    s->flutter.octaves[0] = random_between(random, 0.05f, 0.28f);
    s->flutter.octaves[1] = random_between(random, 0.05f, 0.28f);
    s->flutter.skew = random_between(random, -0.9f, 0.9f);
    s->flutter.tremolo = random_between(random, 0.2f, 0.7f);
    s->sway.octaves = random_between(random, 0.03f, 0.14f);
    s->sway.pull = random_between(random, 0.15f, 0.5f);
    draw_envelope(s, random, 0.12f, 0.4f);
}

static void scale_sweeps(struct syllable *syllable, float factor)
{
    for (int i = 0; i < SYLLABLE_RAMPS; i++)
        syllable->ramps[i].octaves *= factor;
    syllable->flutter.octaves[0] *= factor;
    syllable->flutter.octaves[1] *= factor;
    syllable->sway.octaves *= factor;
}

static void give_timbre(struct syllable *s, const struct species *species, struct random *random)
{
    s->gain = random_between(random, 0.55f, 1);
    s->brightness = species->brightness * random_bell(random, 0.75f, 1.25f);
    s->roughness = species->roughness * bell_ratio(random, 0.4f, 2.5f);
    s->second_ratio = exp2f(random_between(random, 0.2f, 0.7f));
    s->second_gain = random_between(random, 0.1f, 0.4f);
    if (random_unit(random) >= species->family->two_voiced)
        s->second_gain = 0;
}

/* Stretches time, deepens and entangles the modulators, and sets a clashing second voice beside
 * the first. The draws are the same for any amount, so a glide changes a word without a jump. */
static void estrange(struct element *element, struct random *random, float amount)
{
    struct syllable *s = &element->syllable;
    element->seconds *= exp2f(amount * random_between(random, -0.7f, 2));
    element->gap_s *= exp2f(amount * random_between(random, -1.5f, 1));
    element->octaves += amount * random_between(random, -0.8f, 0.8f);
    scale_sweeps(s, 1 + amount * random_between(random, 0, 1));
    s->flutter.rate_hz *= exp2f(amount * random_between(random, -2, 0.7f));
    s->flutter.quickening += amount * random_between(random, -0.3f, 2.5f);
    s->flutter.octaves[0] += amount * random_between(random, 0, 0.2f);
    s->flutter.octaves[1] += amount * random_between(random, 0, 0.3f);
    s->flutter.skew = lerp(s->flutter.skew, either_way(random, 0.5f), amount);
    s->sway.octaves += amount * random_between(random, 0, 0.3f);
    s->sway.pull = lerp(s->sway.pull, random_between(random, 0.4f, 1), amount);
    s->brightness = lerp(s->brightness, random_between(random, 0.1f, 0.65f), amount);
    s->roughness *= 1 - 0.8f * amount;
    s->second_ratio *= exp2f(amount * random_between(random, -1.4f, 0.9f));
    s->second_gain = lerp(s->second_gain, random_between(random, 0.2f, 0.9f), amount);
}

/* Halfway between the contour's extremes, from its start. */
static float middle_octaves(const struct syllable *syllable)
{
    float at = 0, low = 0, high = 0;
    for (int i = 0; i < SYLLABLE_RAMPS; i++) {
        at += syllable->ramps[i].octaves;
        low = MIN(low, at);
        high = MAX(high, at);
    }
    return (low + high) / 2;
}

/* Turns a whistle into the family's call, by an amount in 0..1. */
static void shape_call(struct element *element, const struct call *call, float amount)
{
    struct syllable *s = &element->syllable;
    const float steady = 1 - amount * call->steadiness;
    element->octaves += amount * call->start_octaves;
    for (int i = 0; i < SYLLABLE_RAMPS; i++) {
        s->ramps[i].octaves *= 1 - amount * call->plainness;
        s->ramps[i].octaves += amount * call->arch_octaves[i];
    }
    s->flutter.octaves[0] *= steady;
    s->flutter.octaves[1] *= steady;
    s->flutter.tremolo *= steady;
    s->sway.octaves *= steady;
    s->brightness *= 1 - amount * call->purity;
    s->attack *= 1 + amount * call->attack;
    s->release *= 1 + amount * call->release;
    s->twang = amount * call->twang;
    s->rasp = (struct rasp){call->rasp.rate_hz, amount * call->rasp.depth};
    s->waver = (struct waver){call->waver.rate_hz, amount * call->waver.octaves};
}

static void draw_element(struct element *element, const struct species *species,
                         enum element_kind kind, struct random *random, float strangeness)
{
    static void (*const drawers[ELEMENT_KINDS])(struct element *, struct random *) = {
        [ELEMENT_NOTE] = draw_note,   [ELEMENT_SWOOP] = draw_swoop,   [ELEMENT_CHIRP] = draw_chirp,
        [ELEMENT_TRILL] = draw_trill, [ELEMENT_WARBLE] = draw_warble,
    };
    *element = (struct element){.kind = kind};
    element->syllable.sway.rate_hz = bell_ratio(random, 3, 14);
    element->syllable.sway.octaves = random_between(random, 0.005f, 0.025f);
    element->syllable.sway.pull = random_between(random, 0.03f, 0.15f);
    drawers[kind](element, random);

    element->seconds *= species->slowness;
    element->gap_s *= species->slowness * species->gap;
    element->octaves = species->family->spread_octaves * random_between(random, -0.75f, 0.75f);
    scale_sweeps(&element->syllable, species->sweep);
    give_timbre(&element->syllable, species, random);
    estrange(element, random, strangeness);
    element->octaves -= middle_octaves(&element->syllable);
    shape_call(element, &species->family->call, 1 - strangeness);
}

static enum element_kind draw_kind(struct random *random, unsigned kinds)
{
    for (int skip = random_below(random, __builtin_popcount(kinds)); skip > 0; skip--)
        kinds &= kinds - 1;
    return (enum element_kind)__builtin_ctz(kinds);
}

/* The elements of a word crowd together, and the longer they are in number the shorter each is. */
static void draw_word(struct word *word, const struct species *species, int number, unsigned kinds,
                      int most_elements, float strangeness)
{
    static const float shortening[WORD_ELEMENTS_MAX] = {1, 0.8f, 0.65f};
    const float inner_gap = 0.4f;
    struct random random = species_stream(species, BRANCH_WORDS, number);
    word->number = number;
    word->count = 1 + (int)((float)most_elements * sqrtf(random_unit(&random)) * 0.999f);
    word->seconds = 0;
    for (int i = 0; i < word->count; i++) {
        struct element *element = &word->elements[i];
        draw_element(element, species, draw_kind(&random, kinds), &random, strangeness);
        element->seconds *= shortening[word->count - 1];
        element->gap_s *= i + 1 < word->count ? inner_gap : 1;
        word->seconds += element->seconds + element->gap_s;
    }
}

void vocabulary_word(struct word *word, const struct species *species, int phrase, int choice,
                     float strangeness)
{
    const struct phrase_rule *rule = &species->family->phrases[phrase];
    draw_word(word, species, phrase * WORDS_PER_PHRASE_MAX + choice, rule->kinds, rule->elements,
              strangeness);
}

void vocabulary_ornament(struct word *word, const struct species *species, enum element_kind kind,
                         float strangeness)
{
    draw_word(word, species, PHRASES_MAX * WORDS_PER_PHRASE_MAX + (int)kind, 1U << kind, 1,
              strangeness);
}
