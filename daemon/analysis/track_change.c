#include "analysis/track_change.h"

enum {
    HARMONIES_PER_SECOND = SLICES_PER_SECOND / SLICES_PER_HARMONY,
    TIMBRE_NEIGHBOURS = 7,
    /* Prints are compared with those at least this much older, which a crossfade has not reached.
     */
    APART_S = 16,
    LEAST_PRINTS = 8,
    TEMPO_S = 6,
    /* After a change is heard, or called, the old track is gone from the prints by then. */
    HEARD_CLEAR_S = 4,
    CALLED_CLEAR_S = 2 * PRINT_S,
};

/* The log odds of a change. The weights began as a logistic regression on crossfaded sets. Those of
 * tempo and age are less than fitted, since DJs match tempos, and some mix quickly. */
static const float BIAS = 1, TIMBRE_WEIGHT = 5.5f, NOTES_WEIGHT = 3.2f, TEMPO_WEIGHT = 3.3f;
static const float AGE_WEIGHT = 4.5f, GROWN_S = 120, PAUSE_WEIGHT = 4;
static const float LEAST_DISTANCE = 0.02f;

static const float SAME_TEMPO_OCTAVES = 0.02f;
static const float USUAL_TEMPO_SHARE = 1 / 3.0f; /* of the time: a tempo of this track's own */

static const struct fingerprint *print_at(const struct track_change *change, int64_t second)
{
    return &change->prints[second % PRINTS_KEPT];
}

static void scale_to_unit(float *values, int count)
{
    const float scale = 1 / (sqrtf(dot_of(values, values, count)) + 1e-9f);
    for (int i = 0; i < count; i++)
        values[i] *= scale;
}

static void close_second(struct track_change *change, float beat_s)
{
    struct fingerprint *second = &change->seconds[change->now % PRINT_S];
    *second = change->sum;
    const float least = 1e-6f * sum_of(second->timbre, FLUX_BANDS) / FLUX_BANDS + 1e-20f;
    for (int band = 0; band < FLUX_BANDS; band++)
        second->timbre[band] = quick_db(second->timbre[band] + least);
    change->sum = (struct fingerprint){0};
    change->harmonies = 0;

    struct fingerprint total = {0}, *print = &change->prints[change->now % PRINTS_KEPT];
    for (int i = 0; i < PRINT_S; i++) {
        for (int band = 0; band < FLUX_BANDS; band++)
            total.timbre[band] += change->seconds[i].timbre[band];
        for (int band = 0; band < HARMONY_BANDS; band++)
            total.notes[band] += change->seconds[i].notes[band];
    }
    /* What is broad is left out, since a filter or an equaliser changes that within a track. */
    for (int band = 0; band < FLUX_BANDS; band++) {
        float around = 0;
        for (int i = band - TIMBRE_NEIGHBOURS / 2; i <= band + TIMBRE_NEIGHBOURS / 2; i++)
            around += total.timbre[CLAMP(i, 0, FLUX_BANDS - 1)];
        print->timbre[band] = total.timbre[band] - around / TIMBRE_NEIGHBOURS;
    }
    const float mean_note = sum_of(total.notes, HARMONY_BANDS) / HARMONY_BANDS;
    for (int band = 0; band < HARMONY_BANDS; band++)
        print->notes[band] = total.notes[band] - mean_note;
    scale_to_unit(print->timbre, FLUX_BANDS);
    scale_to_unit(print->notes, HARMONY_BANDS);
    print->beat_octaves = beat_s > 0 ? log2f(beat_s) : NAN;
}

/* Double and half count as the same. It is false where either is NAN. */
static bool same_tempo(float a_octaves, float b_octaves)
{
    const float apart = fabsf(a_octaves - b_octaves) + SAME_TEMPO_OCTAVES;
    return apart < 8 && apart - (float)(int)apart < 2 * SAME_TEMPO_OCTAVES;
}

/* The share of the prints with beats, in [first, end), that have this tempo. */
static float tempo_share(const struct track_change *change, int64_t first, int64_t end,
                         float beat_octaves)
{
    int with_beats = 0, same = 0;
    for (int64_t second = first; second < end; second++) {
        const float other = print_at(change, second)->beat_octaves;
        if (!isnan(other))
            with_beats++;
        if (same_tempo(other, beat_octaves))
            same++;
    }
    return with_beats ? (float)same / (float)with_beats : 0;
}

/* From 0 to 1: how new the tempo of the last seconds is, times how steady the track's has been. */
static float tempo_novelty(const struct track_change *change, int64_t first, int64_t end)
{
    float familiar = 0, steadiness = 0;
    int with_beats = 0;
    for (int age = 0; age < TEMPO_S; age++) {
        const float beat_octaves = print_at(change, change->now - age)->beat_octaves;
        if (isnan(beat_octaves))
            continue;
        familiar += tempo_share(change, first, end, beat_octaves);
        with_beats++;
    }
    if (with_beats == 0 || familiar >= USUAL_TEMPO_SHARE * with_beats)
        return 0;
    for (int64_t second = first; second < end; second += LEAST_PRINTS)
        steadiness = fmaxf(steadiness,
                           tempo_share(change, first, end, print_at(change, second)->beat_octaves));
    return steadiness * (1 - familiar / with_beats / USUAL_TEMPO_SHARE);
}

/* Between two lists of unit length, from their dot product. */
static float log_distance(float likeness)
{
    return logf(sqrtf(MAX(2 - 2 * likeness, 0)) + LEAST_DISTANCE);
}

static bool has_changed(const struct track_change *change)
{
    const int64_t own_first = MAX(change->first_print, PRINT_S);
    const int64_t first = MAX(own_first, change->now - PRINTS_KEPT + 1);
    const int64_t end = change->now - APART_S + 1;
    if (end - first < LEAST_PRINTS || change->now < change->build_until)
        return false;

    const struct fingerprint *latest = print_at(change, change->now);
    float timbre = -1, notes = -1;
    for (int64_t second = first; second < end; second++) {
        const struct fingerprint *print = print_at(change, second);
        timbre = fmaxf(timbre, dot_of(latest->timbre, print->timbre, FLUX_BANDS));
        notes = fmaxf(notes, dot_of(latest->notes, print->notes, HARMONY_BANDS));
    }
    /* A young track is still bringing in its own parts. */
    const float age_s = (float)(change->now - own_first + PRINT_S);
    float odds = BIAS + TIMBRE_WEIGHT * log_distance(timbre) + NOTES_WEIGHT * log_distance(notes) +
                 TEMPO_WEIGHT * tempo_novelty(change, first, end) +
                 AGE_WEIGHT * logf(MIN(age_s / GROWN_S, 1));
    if (change->now < change->pause_until)
        odds += PAUSE_WEIGHT;
    return odds > 0;
}

bool track_change_step(struct track_change *restrict change, const float bands[restrict FLUX_BANDS],
                       const float notes[restrict HARMONY_BANDS], float beat_s)
{
    for (int band = 0; band < FLUX_BANDS; band++)
        change->sum.timbre[band] += bands[band] * bands[band];
    for (int band = 0; band < HARMONY_BANDS; band++)
        change->sum.notes[band] += notes[band];
    if (++change->harmonies < HARMONIES_PER_SECOND)
        return false;

    close_second(change, beat_s);
    const bool changed = has_changed(change);
    if (changed)
        change->first_print = change->now + HEARD_CLEAR_S;
    change->now++;
    return changed;
}

void track_change_note_pause(struct track_change *change)
{
    change->pause_until = change->now + APART_S;
}

void track_change_note_build(struct track_change *change)
{
    change->build_until = change->now + PRINT_S;
}

void track_change_call(struct track_change *change)
{
    change->first_print = change->now + CALLED_CLEAR_S;
}
