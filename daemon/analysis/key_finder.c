#include "analysis/key_finder.h"

enum { NOTES = SEMITONES_PER_OCTAVE, KEY_COUNT = 2 * NOTES };

/* How much each note from the tonic up is used, in major and in minor: Sha'ath's revision (2011) of
 * the ratings by Krumhansl and Kessler. */
static const float PROFILES[2][NOTES] = {
    {6.6f, 2.0f, 3.5f, 2.3f, 4.6f, 4.0f, 2.5f, 5.2f, 2.4f, 3.7f, 2.3f, 3.4f},
    {6.5f, 2.7f, 3.5f, 5.4f, 2.6f, 3.5f, 2.5f, 5.2f, 4.0f, 2.7f, 4.3f, 3.2f}};
/* A note's third and fifth harmonics are heard as the fifth and the major third above it. */
static const float FIFTH_LEAK = 0.4f, THIRD_LEAK = 0.16f;
enum { MAJOR_THIRD_SEMITONES = 4 };

static const float PRESENT_S = 0.1f, RECENT_S = 5, LASTING_S = 30;
static const float DECIDE_EVERY_S = 0.25f;

/* Fits are correlations. A rival must lead for so long, and the longer the less its lead is:
 * until the lead times the seconds adds up to LEAD_SUM_S. */
static const float LEAD_S = 3, LEAD_SUM_S = 0.12f;
/* Recent music that fits the held key so much worse than another, for so long, has left it. No
 * chord of the key itself lasts like that. */
static const float FOREIGN_LEAD = 0.6f, FOREIGN_S = 4;

/* Notes that are all about as strong, as in drums or noise, fit some key by chance. The contrast is
 * their deviation over their mean. */
static const float FLAT_CONTRAST = 0.08f, CLEAR_CONTRAST = 0.25f;
static const float POOR_FIT = 0.3f, GOOD_FIT = 0.9f;
static const float SURE_AFTER_S = 10;
static const float KNOWN_CONFIDENCE = 0.4f, LEAST_CONFIDENCE = 0.05f;

/* Past a quarter tone, so that music which is tuned just there keeps one name for its notes. */
static const float TUNING_MAX_SEMITONES = 0.6f;
static const float TUNING_STEP_SEMITONES = 0.06f;

struct fits {
    float of_key[KEY_COUNT];
    int best;
    float contrast;
};

/* Takes the mean away and scales the rest to length 1. Returns the contrast. */
static float standardise(float notes[NOTES])
{
    const float mean = sum_of(notes, NOTES) / NOTES;
    for (int note = 0; note < NOTES; note++)
        notes[note] -= mean;
    const float length = sqrtf(dot_of(notes, notes, NOTES));
    for (int note = 0; note < NOTES; note++)
        notes[note] /= length + 1e-9f;
    return length / (sqrtf(NOTES) * mean + 1e-9f);
}

static struct fits fit_keys(const struct chroma *chroma, float tuning_semitones)
{
    float notes[2 * NOTES]; /* two octaves, to be read from any tonic */
    chroma_notes(chroma, tuning_semitones, notes);
    struct fits fits = {.contrast = standardise(notes)};
    memcpy(notes + NOTES, notes, NOTES * sizeof *notes);
    for (int mode = 0; mode < 2; mode++) {
        float profile[NOTES];
        for (int note = 0; note < NOTES; note++)
            profile[note] =
                PROFILES[mode][note] +
                FIFTH_LEAK * PROFILES[mode][(note + NOTES - FIFTH_SEMITONES) % NOTES] +
                THIRD_LEAK * PROFILES[mode][(note + NOTES - MAJOR_THIRD_SEMITONES) % NOTES];
        standardise(profile);
        for (int tonic = 0; tonic < NOTES; tonic++)
            fits.of_key[mode * NOTES + tonic] = dot_of(notes + tonic, profile, NOTES);
    }
    for (int index = 1; index < KEY_COUNT; index++)
        if (fits.of_key[index] > fits.of_key[fits.best])
            fits.best = index;
    return fits;
}

static int index_of(const struct key *key)
{
    return key->minor ? NOTES + key->tonic : key->tonic;
}

static float clarity_of(const struct fits *fits, int index)
{
    return smoothstep((fits->of_key[index] - POOR_FIT) / (GOOD_FIT - POOR_FIT)) *
           smoothstep((fits->contrast - FLAT_CONTRAST) / (CLEAR_CONTRAST - FLAT_CONTRAST));
}

void key_finder_restart(struct key_finder *finder)
{
    finder->lasting = finder->recent;
    finder->heard_s = MIN(finder->heard_s, RECENT_S);
    finder->foreign_s = 0;
}

void key_finder_forget(struct key_finder *finder, struct heard *heard)
{
    *finder = (struct key_finder){0};
    heard->key.confidence = 0;
    memset(heard->chroma, 0, sizeof heard->chroma);
}

static void watch_for_change(struct key_finder *finder, const struct key *key, float step_s)
{
    const struct fits fits = fit_keys(&finder->recent, finder->tuning_semitones);
    const bool foreign = clarity_of(&fits, fits.best) > KNOWN_CONFIDENCE &&
                         fits.of_key[fits.best] - fits.of_key[index_of(key)] > FOREIGN_LEAD;
    finder->foreign_s = foreign ? finder->foreign_s + step_s : 0;
    if (finder->foreign_s >= FOREIGN_S)
        key_finder_restart(finder);
}

static void decide(struct key_finder *finder, struct key *key, float step_s)
{
    watch_for_change(finder, key, step_s);
    finder->tuning_semitones = chroma_tuning_semitones(&finder->lasting, finder->tuning_semitones);
    if (fabsf(finder->tuning_semitones) > TUNING_MAX_SEMITONES)
        finder->tuning_semitones -= roundf(finder->tuning_semitones);

    const struct fits fits = fit_keys(&finder->lasting, finder->tuning_semitones);
    const float maturity = MIN(finder->heard_s / SURE_AFTER_S, 1.0f);
    const float lead = fits.of_key[fits.best] - fits.of_key[index_of(key)];
    if (fits.best == finder->rival && lead > 0 && clarity_of(&fits, fits.best) > LEAST_CONFIDENCE) {
        finder->rival_s += step_s;
        finder->lead_sum_s += lead * step_s;
    } else {
        finder->rival = fits.best;
        finder->rival_s = finder->lead_sum_s = 0;
    }
    /* The first key is named as soon as it is plain. */
    const bool is_first = !key->known && maturity * clarity_of(&fits, fits.best) > KNOWN_CONFIDENCE;
    if (is_first || (finder->rival_s >= LEAD_S && finder->lead_sum_s >= LEAD_SUM_S)) {
        key->tonic = fits.best % NOTES;
        key->minor = fits.best >= NOTES;
    }
    key->confidence = maturity * clarity_of(&fits, index_of(key));
    if (key->confidence <= KNOWN_CONFIDENCE)
        return;
    key->known = true;
    if (fabsf(finder->tuning_semitones - key->tuning_semitones) > TUNING_STEP_SEMITONES)
        key->tuning_semitones = finder->tuning_semitones;
}

/* Squared, to undo the root that the peaks are weighed by. */
static void show_chroma(const struct key_finder *finder, struct heard *heard)
{
    float notes[NOTES];
    chroma_notes(&finder->present, finder->tuning_semitones, notes);
    const float strongest = MAX(highest_of(notes, NOTES), 1.0f / (2 * NOTES));
    for (int note = 0; note < NOTES; note++) {
        const float share = notes[note] / strongest;
        heard->chroma[note] = share > 0.01f ? share * share : 0;
    }
}

void key_finder_hear(struct key_finder *finder, const struct spectrum *spectrum, float step_s,
                     bool musical, struct heard *heard)
{
    struct chroma chroma = {{0}};
    if (heard->active)
        chroma = chroma_of_spectrum(spectrum);
    chroma_blend(&finder->present, &chroma, MIN(step_s / PRESENT_S, 1.0f));
    show_chroma(finder, heard);
    if (!heard->active || !musical) {
        const float confidence = heard->key.confidence - step_s / SURE_AFTER_S;
        heard->key.confidence = MAX(confidence, 0.0f);
        return;
    }
    finder->heard_s = MIN(finder->heard_s + step_s, LASTING_S);
    chroma_blend(&finder->recent, &chroma, step_s / MIN(finder->heard_s, RECENT_S));
    chroma_blend(&finder->lasting, &chroma, step_s / finder->heard_s);
    finder->undecided_s += step_s;
    if (finder->undecided_s >= DECIDE_EVERY_S) {
        decide(finder, &heard->key, finder->undecided_s);
        finder->undecided_s = 0;
    }
}

void key_finder_save(const struct key_finder *finder, const struct key *key,
                     struct archive *archive)
{
    if (!key->known)
        return;
    archive_begin(archive, "key");
    archive_put_number(archive, key->tonic);
    archive_put_number(archive, key->minor);
    archive_put_number(archive, key->tuning_semitones);
    archive_put_number(archive, finder->heard_s);
    for (int step = 0; step < CHROMA_STEPS; step++)
        archive_put_number(archive, finder->lasting.steps[step]);
}

/* The key of music that is playing outranks a saved one. */
void key_finder_load(struct key_finder *finder, struct key *key, const struct archive *archive)
{
    struct record record = {archive};
    if (key->confidence > 0 || !record_next(&record, "key"))
        return;
    key->known = true;
    key->tonic = (int)record_number(&record, 0, NOTES - 1, 0);
    key->minor = record_number(&record, 0, 1, 0) > 0;
    key->tuning_semitones =
        (float)record_number(&record, -TUNING_MAX_SEMITONES, TUNING_MAX_SEMITONES, 0);
    *finder = (struct key_finder){.tuning_semitones = key->tuning_semitones,
                                  .heard_s = (float)record_number(&record, 0, LASTING_S, 0)};
    for (int step = 0; step < CHROMA_STEPS; step++)
        finder->lasting.steps[step] = (float)record_number(&record, 0, 1, 0);
    finder->recent = finder->lasting;
}
