/* Each bird species' name and look, drawn from the birds' seed when a client asks.
 * The lists and the order of the draws are what a seed means: they must not change. */
#include <stdio.h>

#include "engine/birds/species.h"
#include "engine/colour/scheme.h"
#include "engine/part.h"

enum { VARIANT_COUNT = 4, ROLE_TICKETS = 4, KIND_COUNT = SPECIES_MAX };

/* Each colour of a part is its role's, varied by at most this much. */
#define LIGHTNESS_SPREAD 0.06f
#define CHROMA_SPREAD 0.2f
#define HUE_SPREAD_DEGREES 12.0f

struct body_part {
    const char *name;
    const char *shapes[VARIANT_COUNT];
    float size_spread, tilt_spread_degrees;
    enum role grounds[ROLE_TICKETS], marks[ROLE_TICKETS]; /* one of each is drawn */
};

// clang-format off
#define M ROLE_MAIN
#define S ROLE_SECONDARY
#define A ROLE_ACCENT
static const struct body_part body_parts[] = {
    {"body",  {"round",  "slim",    "pear",      "long"},    0.25f, 25, {M, M, M, M}, {S, S, S, S}},
    {"head",  {"round",  "flat",    "peaked",    "hooded"},  0.25f, 20, {M, M, M, M}, {S, S, S, A}},
    {"beak",  {"cone",   "needle",  "hook",      "curve"},   0.45f, 15, {S, S, S, S}, {M, M, M, A}},
    {"eye",   {"dot",    "ring",    "stripe",    "mask"},    0.35f, 20, {S, S, S, S}, {M, M, A, A}},
    {"crest", {"tuft",   "spike",   "fan",       "plume"},   0.6f,  35, {A, A, A, A}, {S, S, S, M}},
    {"wing",  {"round",  "pointed", "barred",    "spotted"}, 0.3f,  20, {S, S, S, S}, {M, M, M, A}},
    {"tail",  {"square", "fork",    "fan",       "lyre"},    0.6f,  40, {A, A, A, A}, {M, M, S, S}},
    {"legs",  {"short",  "long",    "feathered", "webbed"},  0.35f, 12, {S, S, S, S}, {M, M, M, M}},
};
#undef M
#undef S
#undef A

/* For each twelfth of the hue circle, from rose through yellow, green and blue. */
static const char *const colour_words[][3] = {
    {"Rose", "Crimson", "Ruby"},      {"Scarlet", "Coral", "Flame"}, {"Amber", "Copper", "Tawny"},
    {"Golden", "Lemon", "Saffron"},   {"Lime", "Moss", "Fern"},      {"Emerald", "Jade", "Green"},
    {"Teal", "Turquoise", "Sea"},     {"Sky", "Cerulean", "Ice"},    {"Azure", "Cobalt", "Sapphire"},
    {"Indigo", "Iris", "Lavender"},   {"Violet", "Purple", "Lilac"}, {"Magenta", "Orchid", "Plum"},
};

/* Each word names the part that wears the colour. */
static const struct {
    const char *word;
    enum role role;
} features[] = {
    {"crested", ROLE_ACCENT},   {"tailed", ROLE_ACCENT}, {"winged", ROLE_SECONDARY},
    {"billed", ROLE_SECONDARY}, {"headed", ROLE_MAIN},   {"backed", ROLE_MAIN},
};

/* A kind is a habit and a bird: 64 of them, so that no two species of a world share one. */
static const char *const habits[] = {"Mist", "Reed", "Dawn", "Bell", "Stone", "Cloud", "Thorn", "Moon"};
static const char *const birds[] = {"Wren", "Finch", "Lark", "Thrush", "Warbler", "Piper", "Oriole", "Chat"};
// clang-format on
_Static_assert(COUNT_OF(habits) * COUNT_OF(birds) == KIND_COUNT, "a kind for every species");

/* The species' place in a shuffle of all the kinds. */
static int draw_kind(struct random random, int species)
{
    int kinds[KIND_COUNT];
    for (int i = 0; i < KIND_COUNT; i++)
        kinds[i] = i;
    int kind = 0;
    for (int i = 0; i <= species; i++) {
        const int other = i + random_below(&random, KIND_COUNT - i);
        kind = kinds[other];
        kinds[other] = kinds[i];
    }
    return kind;
}

struct kind {
    const char *habit, *bird;
};

/* Each group of species has one owl, and the owls of a world take the habits in turn. */
static struct kind choose_kind(uint32_t seed, struct random looks, int number)
{
    struct species species;
    species_init(&species, seed, number);
    if (species.family->nocturnal) {
        const int turn = draw_kind(looks, FAMILY_COUNT - 1) + number / FAMILY_COUNT;
        return (struct kind){.habit = habits[turn % COUNT_OF(habits)], .bird = "Owl"};
    }
    const int kind = draw_kind(looks, number);
    return (struct kind){.habit = habits[kind / COUNT_OF(birds)],
                         .bird = birds[kind % COUNT_OF(birds)]};
}

static void draw_name(struct random *random, const struct scheme *scheme, struct kind kind,
                      char name[NAME_SIZE])
{
    const int feature = random_below(random, COUNT_OF(features));
    const int word = random_below(random, COUNT_OF(colour_words[0]));
    const float turns = oklab_hue_degrees(scheme->colours[features[feature].role]) / 360 + 1;
    const int sector = (int)(turns * COUNT_OF(colour_words)) % COUNT_OF(colour_words);
    snprintf(name, NAME_SIZE, "%s-%s %s %s", colour_words[sector][word], features[feature].word,
             kind.habit, kind.bird);
}

static float draw_spread(struct random *random, float most)
{
    return random_bell(random, -most, most);
}

static void draw_colour(struct random *random, const struct scheme *scheme,
                        const enum role tickets[ROLE_TICKETS], float srgb[3])
{
    const struct oklab base = scheme->colours[tickets[random_below(random, ROLE_TICKETS)]];
    const float lightness = base.lightness + draw_spread(random, LIGHTNESS_SPREAD);
    const float chroma = oklab_chroma(base) * (1 + draw_spread(random, CHROMA_SPREAD));
    const float hue = oklab_hue_degrees(base) + draw_spread(random, HUE_SPREAD_DEGREES);
    oklab_to_srgb(oklab_polar(lightness, chroma, hue), srgb);
}

static void draw_part(struct random *random, const struct scheme *scheme,
                      const struct body_part *part, struct event *reply)
{
    const int variant = random_below(random, VARIANT_COUNT);
    reply->texts[0] = part->name;
    reply->texts[1] = part->shapes[variant];
    reply->numbers[1] = (float)variant;
    reply->numbers[2] = 1 + draw_spread(random, part->size_spread);
    reply->numbers[3] = draw_spread(random, part->tilt_spread_degrees);
    draw_colour(random, scheme, part->grounds, &reply->numbers[4]);
    draw_colour(random, scheme, part->marks, &reply->numbers[7]);
}

/* `blank` is a reply to the asker, with the species as its first number. */
static void describe(uint32_t seed, int species, const struct event *blank, struct outbox *outbox)
{
    const struct random looks = random_stream(seed, "looks");
    struct random random = random_branch(&looks, species);
    const struct scheme scheme =
        scheme_draw(random_branch(&random, 0), PALETTE_HARMONY_ANY, NULL, 0);

    struct event reply = *blank;
    reply.sent = SENT_LOOK_NAME;
    draw_name(&random, &scheme, choose_kind(seed, looks, species), reply.name);
    outbox_emit(outbox, &reply);

    reply = *blank;
    reply.sent = SENT_LOOK_PALETTE;
    for (int role = 0; role < ROLE_COUNT; role++)
        oklab_to_srgb(scheme.colours[role], &reply.numbers[1 + 3 * role]);
    outbox_emit(outbox, &reply);

    reply.sent = SENT_LOOK_PART;
    for (int part = 0; part < COUNT_OF(body_parts); part++) {
        draw_part(&random, &scheme, &body_parts[part], &reply);
        outbox_emit(outbox, &reply);
    }

    reply = *blank;
    reply.sent = SENT_DONE;
    reply.texts[0] = command_rows[COMMAND_BIRD_LOOK].address;
    outbox_emit(outbox, &reply);
}

/* Enough for two clients to ask for every species at once; a flood is refused past this. */
enum { REQUESTS_PER_HOP_MAX = 2 * SPECIES_MAX };

struct looks {
    int64_t frame;
    int requests; /* at that frame */
};

static void handle_command(void *self, struct hop *hop, const struct command *command,
                           struct outbox *outbox)
{
    if (command->id != COMMAND_BIRD_LOOK)
        return;
    struct looks *looks = self;
    if (looks->frame != hop->now)
        *looks = (struct looks){.frame = hop->now};
    const int species = (int)command->numbers[0];
    const int count = settings_integer(hop->settings, PARAM_BIRD_SPECIES);
    if (species < 0 || species >= count) {
        outbox_refuse(outbox, hop->now, command,
                      "there is no species %d; use 0 to %d, or raise /bird/species", species,
                      count - 1);
    } else if (looks->requests == REQUESTS_PER_HOP_MAX) {
        outbox_refuse(outbox, hop->now, command, "over %d looks were asked for at once; ask again",
                      REQUESTS_PER_HOP_MAX);
    } else {
        looks->requests++;
        const struct event blank = {
            .frame = hop->now, .peer = command->peer, .numbers = {(float)species}};
        describe(settings_seed(hop->settings, PARAM_SEED_BIRDS), species, &blank, outbox);
    }
}

const struct part looks_part = {.bytes = sizeof(struct looks), .handle_command = handle_command};
