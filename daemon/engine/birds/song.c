#include "engine/birds/song.h"

#include "base/numbers.h"

/* The families' songs are written to fit this limit; under a higher one they go round more. */
#define NATURAL_LIMIT_S 6.0f
#define ORNAMENT_CHANCE 0.15f
/* The chance that a bird takes the word that it likes best for a phrase. */
#define HABIT_CHANCE 0.35f
/* A song gathers strength over its first moments. */
#define OPENING_S 0.5f
#define OPENING_GAIN 0.55f

#define SYLLABLE_MIN_S 0.012f
#define GAP_MIN_S 0.004f
#define FADE_MIN_S 0.003f
#define PITCH_MIN_HZ 60.0f
#define PITCH_MAX_HZ 14000.0f
/* Below this rate, every bird is lowered in proportion, so that it still fits. */
#define FULL_PITCH_RATE_HZ 24000.0f

static int count_rules(const struct family *family)
{
    int count = 0;
    while (count < PHRASES_MAX && family->phrases[count].words)
        count++;
    return count;
}

/* A number in -1..1 that this bird always gives to this word: its accent, and its taste. */
static float quirk(const struct song *song, int word)
{
    struct random voice = species_stream(&song->species, BRANCH_VOICES, song->request.individual);
    struct random random = random_branch(&voice, word);
    return random_between(&random, -1, 1);
}

static int choose_word(struct song *song, const struct phrase_rule *rule)
{
    const int any = random_below(&song->random, rule->words);
    const bool habit = random_unit(&song->random) < HABIT_CHANCE / (float)song->rounds;
    if (song->round == 0 && song->rule == 0)
        return (int)(song->request.theme % (uint32_t)rule->words);
    return habit ? (int)(fabsf(quirk(song, -1 - song->rule)) * 0.999f * (float)rule->words) : any;
}

/* No phrase is a metronome: it slides in pitch, hurries or drags, and swells or dies away. */
static void shape_phrase(struct song *song, int repeats, float octaves, float pause_s)
{
    struct phrase *phrase = &song->phrase;
    const float wildness = 1 + 4 * song->request.strangeness;
    phrase->repeats = repeats;
    phrase->repeat = phrase->element = 0;
    phrase->octaves = octaves + 0.06f * quirk(song, phrase->word.number);
    phrase->pause_s = pause_s * random_bell(&song->random, 0.3f, 1.7f);
    phrase->drift_octaves = wildness * random_bell(&song->random, -0.26f, 0.18f);
    phrase->quickening = wildness * random_bell(&song->random, -0.25f, 0.45f);
    phrase->swell_db = random_bell(&song->random, -7, 11);
}

static void begin_phrase(struct song *song)
{
    const struct species *species = &song->species;
    const struct phrase_rule *rule = &species->family->phrases[song->rule];
    vocabulary_word(&song->phrase.word, species, song->rule, choose_word(song, rule),
                    song->request.strangeness);

    const float seconds = species->phrase_s[song->rule] * random_bell(&song->random, 0.4f, 1.6f);
    const float repeats = seconds / song->phrase.word.seconds + random_unit(&song->random);
    const float along = ((float)song->rule + 0.5f) / (float)count_rules(species->family);
    shape_phrase(song, MAX((int)repeats, rule->least_repeats),
                 species->cascade_octaves * (along - 0.5f), rule->pause_s);
    if (song->rule + 1 == count_rules(species->family) && song->round + 1 == song->rounds)
        song->phrase.pause_s = MIN(song->phrase.pause_s, song->phrase.word.elements[0].gap_s);
}

static bool next_phrase(struct song *song)
{
    const struct family *family = song->species.family;
    while (song->round < song->rounds) {
        if (++song->rule == count_rules(family)) {
            song->rule = 0;
            song->round++;
        }
        if (song->round < song->rounds &&
            random_unit(&song->random) < family->phrases[song->rule].chance) {
            begin_phrase(song);
            return true;
        }
    }
    if (!song->adorned)
        return false;
    song->adorned = false;
    vocabulary_ornament(&song->phrase.word, &song->species,
                        (enum element_kind)random_below(&song->random, ELEMENT_KINDS),
                        song->request.strangeness);
    shape_phrase(song, 1, 0, 0);
    return true;
}

/* No bird hits the same note twice. */
static void vary(struct syllable *syllable, struct random *random)
{
    for (int i = 0; i < SYLLABLE_RAMPS; i++)
        syllable->ramps[i].octaves *= random_bell(random, 0.8f, 1.2f);
    syllable->pitch_hz *= random_bell(random, 0.97f, 1.03f);
    syllable->gain *= random_bell(random, 0.7f, 1);
    syllable->flutter.rate_hz *= random_bell(random, 0.92f, 1.08f);
    syllable->sway.rate_hz *= random_bell(random, 0.85f, 1.15f);
    syllable->noise_seed = (uint32_t)random_bits(random);
}

/* The element, as this bird sings it at this point of the phrase: `along` is -0.5..0.5. */
static struct syllable voice_element(struct song *song, const struct element *element, float along,
                                     float seconds)
{
    const struct phrase *phrase = &song->phrase;
    struct syllable syllable = element->syllable;
    syllable.pitch_hz =
        song->pitch_hz * exp2f(element->octaves + phrase->octaves + phrase->drift_octaves * along);
    syllable.gain *= db_to_gain(phrase->swell_db * along - fabsf(phrase->swell_db * along)) *
                     lerp(OPENING_GAIN, 1, smoothstep((float)song->next_s / OPENING_S));
    vary(&syllable, &song->random);

    const float highest_hz = MIN(PITCH_MAX_HZ, (float)song->request.rate_hz / 3);
    syllable.pitch_hz = CLAMP(syllable.pitch_hz, PITCH_MIN_HZ, highest_hz);
    syllable.brightness = MIN(syllable.brightness * song->brightness, 0.8f);
    syllable.roughness = MIN(syllable.roughness, 1.0f);
    syllable.attack = MAX(syllable.attack, FADE_MIN_S / seconds);
    syllable.release = MAX(syllable.release, FADE_MIN_S / seconds);
    return syllable;
}

static void move_on(struct song *song)
{
    struct phrase *phrase = &song->phrase;
    if (++phrase->element < phrase->word.count)
        return;
    phrase->element = 0;
    if (++phrase->repeat == phrase->repeats)
        song->next_s += phrase->pause_s;
}

bool song_next(struct song *song, struct utterance *utterance)
{
    const struct phrase *phrase = &song->phrase;
    if (phrase->repeat == phrase->repeats && !next_phrase(song))
        return false;

    const struct element *element = &phrase->word.elements[phrase->element];
    const float along = ((float)phrase->repeat + 0.5f) / (float)phrase->repeats - 0.5f;
    const float slowness = song->slowness * exp2f(-phrase->quickening * along);
    float seconds = element->seconds * slowness * random_bell(&song->random, 0.88f, 1.12f);
    seconds = CLAMP(seconds, SYLLABLE_MIN_S, song->request.limit_s);
    if (song->next_s + seconds > song->request.limit_s) {
        song->next_s = song->request.limit_s;
        return false;
    }

    utterance->syllable = voice_element(song, element, along, seconds);
    utterance->word = phrase->word.number;
    utterance->end_s = song->next_s + seconds;
    utterance->offset_frames = llround(song->next_s * song->request.rate_hz);
    utterance->syllable.frames =
        (int32_t)(llround(utterance->end_s * song->request.rate_hz) - utterance->offset_frames);

    const float slack = 3 * song->species.family->looseness * random_bell(&song->random, -1, 1);
    song->next_s = utterance->end_s + MAX(element->gap_s * slowness * exp2f(slack), GAP_MIN_S);
    move_on(song);
    return true;
}

/* The bird's own voice, which it keeps for life, and then its mood in this song. */
static void find_voice(struct song *song)
{
    const struct song_request *request = &song->request;
    struct random voice = species_stream(&song->species, BRANCH_VOICES, request->individual);
    float octaves = random_bell(&voice, -0.22f, 0.22f);
    song->slowness = random_bell(&voice, 0.8f, 1.2f);
    song->brightness = random_bell(&voice, 0.7f, 1.3f);

    octaves += random_bell(&song->random, -0.06f, 0.06f) + request->transpose_octaves +
               request->strangeness * song->species.strange_octaves;
    song->slowness *= random_bell(&song->random, 0.9f, 1.1f);
    song->pitch_hz = song->species.pitch_hz * exp2f(octaves) *
                     MIN((float)request->rate_hz / FULL_PITCH_RATE_HZ, 1.0f);
}

void song_init(struct song *song, const struct species *species, const struct song_request *request)
{
    *song = (struct song){.species = *species, .request = *request, .random.key = request->key};
    find_voice(song);

    const struct range natural = species->family->rounds;
    const float rounds = random_between(&song->random, natural.low, natural.high) *
                         MAX(request->limit_s / NATURAL_LIMIT_S, 1.0f);
    song->rounds = (int)(rounds + random_unit(&song->random) * 0.999f);
    song->adorned = random_unit(&song->random) < lerp(ORNAMENT_CHANCE, 1, request->strangeness);
    begin_phrase(song);

    struct song rehearsal = *song;
    for (struct utterance utterance; song_next(&rehearsal, &utterance);)
        song->seconds = utterance.end_s;
}
