#include "analysis/bars.h"

enum {
    HARMONY_DELAY = 7,  /* slices for which the long window still holds mostly the beat before */
    ATTACK_SLICES = 10, /* the span on each side of a beat over which levels are taken */
    MEMORY_BEATS = 24,
};

/* How each cue, in deviations, speaks for the first beat of a bar, and for a backbeat. */
static const float DOWNBEAT_WEIGHTS[BAR_CUES] = {0.8f, -0.15f, 0.45f, 0.6f, 0.3f, 0};
static const float BACKBEAT_WEIGHTS[BAR_CUES] = {0, -0.45f, -0.4f, -0.1f, 0, 0.65f};
static const float CUE_MAX = 3;
/* The network holds to its view from beat to beat, so each of its verdicts is only partly news. */
static const float PLACE_GAIN = 0.6f;
static const float LEAST_PLACE = 0.2f; /* a floor under the network's odds for each place */
/* The chances, on each beat, of losing count and of a change of meter. */
static const float SLIP = 0.0005f;
static const float SLIP_IF_IRREGULAR = 0.9f;
static const float METER_CHANGE = 0.001f;
static const float THREE_HANDICAP = 0.85f; /* on each beat: three to the bar is rare */

void bars_step(struct bars *restrict bars, const struct flux *flux, const struct novelty *novelty,
               const float *harmony, const struct opinion *opinion)
{
    const float *logs = flux_logs(flux);
    for (int band = 0; band < FLUX_BANDS; band++)
        bars->timbre[band] += logs[band];
    trail_add(&bars->bass, novelty->bass);
    trail_add(&bars->treble, novelty->treble);
    if (++bars->slices > HARMONY_DELAY && harmony) {
        for (int band = 0; band < HARMONY_BANDS; band++)
            bars->harmony[band] += harmony[band];
        bars->harmonies++;
    }
    for (int place = 0; place < BAR_PLACES; place++)
        bars->places[place] += (float)bars->slices * opinion->places[place];
}

static void find_harmony_cues(struct bars *bars, float memory, float cues[BAR_CUES])
{
    float notes[HARMONY_BANDS], fresh = 0;
    int count = MAX(bars->harmonies, 1);
    float level = sum_of(bars->harmony, HARMONY_BANDS) / (HARMONY_BANDS * count);
    bars->harmony_level = lerp(bars->harmony_level, level, memory);
    chords_find_notes(bars->harmony, bars->harmony_level * count, notes);
    for (int band = 0; band < HARMONY_BANDS; band++)
        fresh += MAX(notes[band] - bars->last_notes[band], 0);
    cues[CUE_NEW_NOTES] = sqrtf(fresh / HARMONY_BANDS);
    cues[CUE_HARMONY] = sqrtf(unlikeness(notes, bars->last_notes, HARMONY_BANDS));
    memcpy(bars->last_notes, notes, sizeof notes);
}

static float find_timbre_cue(struct bars *bars)
{
    float before[FLUX_BANDS];
    for (int band = 0; band < FLUX_BANDS; band++) {
        before[band] = bars->last_timbres[0][band] + bars->last_timbres[1][band];
        bars->last_timbres[1][band] = bars->last_timbres[0][band];
        bars->last_timbres[0][band] = bars->timbre[band] / MAX(bars->slices, 1);
    }
    return sqrtf(unlikeness(bars->last_timbres[0], before, FLUX_BANDS));
}

/* The cues, in deviations, of the beat that lies `age` slices back. */
static void find_cues(struct bars *bars, int age, float cues[BAR_CUES])
{
    float memory = 1.0f / MAX(bars->beats, 1);
    find_harmony_cues(bars, memory, cues);
    cues[CUE_TIMBRE] = find_timbre_cue(bars);
    age = CLAMP(age, ATTACK_SLICES, TRAIL_LENGTH - 2 * ATTACK_SLICES);
    const float *bass = trail_past(&bars->bass) + age, *treble = trail_past(&bars->treble) + age;
    cues[CUE_BASS] = sum_of(bass - ATTACK_SLICES, ATTACK_SLICES) / ATTACK_SLICES;
    cues[CUE_BASS_RISE] = MAX(cues[CUE_BASS] - sum_of(bass + 2, ATTACK_SLICES) / ATTACK_SLICES, 0);
    cues[CUE_TREBLE] = sum_of(treble - ATTACK_SLICES, ATTACK_SLICES) / ATTACK_SLICES;

    /* A floor under the deviation keeps beats that are all alike from seeming to differ. */
    const float least_variance = 1e-4f;
    for (int cue = 0; cue < BAR_CUES; cue++) {
        bars->means[cue] = lerp(bars->means[cue], cues[cue], memory);
        float off = cues[cue] - bars->means[cue];
        bars->variances[cue] = lerp(bars->variances[cue], off * off, memory);
        cues[cue] = CLAMP(off / sqrtf(bars->variances[cue] + least_variance), -CUE_MAX, CUE_MAX);
    }
}

static void set_meter(struct bars *bars, int meter)
{
    if (bars->meter && meter == bars->asked_meter)
        return;
    bars->asked_meter = meter;
    bars->meter = meter ? meter : 4;
    bars->cycles[0] = (struct cycle){.meter = bars->meter};
    bars->cycles[1] = (struct cycle){.meter = meter ? 0 : 3};
    for (int beat = 0; beat < bars->meter; beat++)
        bars->cycles[0].weights[beat] = 1.0f / bars->meter;
}

/* The network knows only bars of three and four. It has met few of three, so it is asked only for
 * the place within each meter. */
static float place_fit(const struct bars *bars, int meter, int beat)
{
    if (meter != 3 && meter != 4)
        return 0;
    const float *places = bars->places + (meter == 3 ? 4 : 0), total = sum_of(places, meter);
    if (total == 0)
        return 0;
    return PLACE_GAIN * logf(LEAST_PLACE + (1 - LEAST_PLACE) * (float)meter * places[beat] / total);
}

/* One step of a forward filter over the meter and the beat in the bar. */
static void advance(struct bars *bars, float downbeat, float backbeat, float slip)
{
    float total = 0;
    for (int c = 0; c < COUNT_OF(bars->cycles); c++) {
        struct cycle *cycle = &bars->cycles[c], before = *cycle;
        float own = sum_of(before.weights, before.meter);
        float lost = slip * own + METER_CHANGE * (1 - own);
        for (int beat = 0; beat < cycle->meter; beat++) {
            float kept = before.weights[(beat + cycle->meter - 1) % cycle->meter] * (1 - slip);
            float fit = 0;
            if (beat == 0)
                fit = downbeat;
            else if (cycle->meter == 4 && beat % 2 == 1)
                fit = backbeat;
            fit += place_fit(bars, cycle->meter, beat);
            cycle->weights[beat] =
                (kept + MAX(lost, 0) / cycle->meter) * expf(fit) * (c ? THREE_HANDICAP : 1);
            total += cycle->weights[beat];
        }
    }
    for (int c = 0; c < COUNT_OF(bars->cycles); c++)
        for (int beat = 0; beat < bars->cycles[c].meter; beat++)
            bars->cycles[c].weights[beat] /= total;
}

/* The filter is one beat behind. The count moves to its view by the shorter way. */
static void renumber(struct bars *bars)
{
    const struct cycle *cycle = bars->cycles;
    if (sum_of(cycle[1].weights, cycle[1].meter) > 0.5f)
        cycle++;
    int meter = cycle->meter, counted = (int)(bars->number % meter), best = counted;
    for (int beat = 0; beat < meter; beat++)
        if (cycle->weights[beat] > cycle->weights[best])
            best = beat;
    int step = (best - counted + meter) % meter;
    if (2 * step > meter && bars->number > meter)
        step -= meter;
    bars->number += 1 + step;
    bars->meter = meter;
}

static void start_span(struct bars *bars)
{
    bars->slices = bars->harmonies = 0;
    memset(bars->places, 0, sizeof bars->places);
    memset(bars->timbre, 0, sizeof bars->timbre);
    memset(bars->harmony, 0, sizeof bars->harmony);
}

void bars_beat(struct bars *bars, int age, bool regular, int meter)
{
    set_meter(bars, meter);
    float cues[BAR_CUES];
    find_cues(bars, age, cues);
    bars->beats = MIN(bars->beats + 1, MEMORY_BEATS);
    advance(bars, dot_of(cues, DOWNBEAT_WEIGHTS, BAR_CUES),
            dot_of(cues, BACKBEAT_WEIGHTS, BAR_CUES), regular ? SLIP : SLIP_IF_IRREGULAR);
    renumber(bars);
    start_span(bars);
}

void bars_count_on(struct bars *bars, int meter)
{
    set_meter(bars, meter);
    for (int c = 0; c < COUNT_OF(bars->cycles); c++) {
        struct cycle *cycle = &bars->cycles[c], before = *cycle;
        for (int beat = 0; beat < cycle->meter; beat++)
            cycle->weights[(beat + 1) % cycle->meter] = before.weights[beat];
    }
    bars->number++;
    start_span(bars);
}
