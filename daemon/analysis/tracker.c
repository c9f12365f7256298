#include "analysis/tracker.h"

/* In slices. */
static const float EVIDENCE_DELAY = 2; /* from an attack to the peak of its flux */
static const float COMMIT_AHEAD = 5;   /* any nearer, and the filter begins to spend the beat */
static const float PASSED_BY = 5.5f;   /* by then the beat's attack has been heard in full */
static const float LOOK_EVERY = 6;     /* while the next beat is far off */
static const float SNAP_SLICES = 3;    /* two stages this close agree */
enum { EVIDENCE_SPAN = 8 };            /* round a beat that has just passed */

/* As shares of the period. */
static const float SNAP_SHARE = 0.03f;
static const float STEADY_SHARE = 0.06f; /* an interval this near to the period is steady */
static const float REGULAR_SHARE = 0.2f; /* and one this near keeps the count of the bar */
static const float REST = 0.4f;          /* the least time between beats */
enum { STEADY_BEATS = 2, RETHINK_SLICES = 3 * SLICES_PER_SECOND };

static const float SURE = 0.8f;   /* a confidence worth holding on to through a breakdown */
static const float STRUCK = 1;    /* the evidence of a plain attack */
static const float CLEAR = 0.25f; /* a clarity that noise does not reach */
static const float FIRM = 0.45f;  /* and one that talk does not */

/* Beats begin after this much music: the first if they are steady, else the second. */
static const float FIRST_BEAT_S = 1.5f;
static const float FIRST_BEAT_ANYWAY_S = 3.2f;
/* Steps and claps sound like drums, so in a room lone knocks must keep time for longer. */
enum { SPARSE_STEADY_BEATS = 12 };
/* With the two seconds that it takes to notice, beats outlast the music by under ten. */
static const float DULL_S = 6.5f;
enum { DULL_COST = 4 };           /* slices of music that one dull slice cancels */
static const float IDLE_S = 3.5f; /* of silence, before listening may sleep */

/* The confidence is a logistic curve, fitted to how often beats were right on recorded music. */
static const float CONFIDENCE_SHARE = 0.25f; /* a beat */
static const float CONFIDENCE_BIAS = -1.15f, STEADY_ODDS = 0.65f, EVIDENCE_ODDS = 1.35f;

static float seconds_of(int64_t slices)
{
    return (float)slices / SLICES_PER_SECOND;
}

void tracker_init(struct tracker *tracker, const struct tracker_timing *timing,
                  struct network *network)
{
    memset(tracker, 0, sizeof *tracker);
    tracker->network = network;
    network_clear(network);
    music_gate_init(&tracker->music_gate);
    tracker->timing = *timing;
    beat_filter_init(&tracker->beat_filter);
    grid_fit_init(&tracker->grid_fit, (double)timing->slice_frames / timing->frames_per_sample,
                  (double)timing->delay_frames / timing->slice_frames);
    tracker->guess.period = SLICES_PER_SECOND / 2.0f;
    tracker->last = (struct even_beats){-SLICES_PER_SECOND, tracker->guess.period};
    tracker->next = tracker->last;
}

/* The line's beat nearest to a time. */
static struct even_beats nearest_on(struct even_beats even, double time)
{
    even.time += round((time - even.time) / even.period) * even.period;
    return even;
}

/* The filter's beat, or the grid fit's where the two agree. */
static bool snap(const struct tracker *tracker, struct even_beats *beat)
{
    if (!tracker->grid_fit.fits)
        return false;
    struct even_beats exact = nearest_on(tracker->grid_fit.even, beat->time);
    if (fabs(exact.time - beat->time) > SNAP_SLICES ||
        fabs(exact.period - beat->period) > SNAP_SHARE * beat->period)
        return false;
    *beat = exact;
    return true;
}

static bool is_a_new_beat(const struct tracker *tracker)
{
    return tracker->next.time - tracker->last.time >
           REST * MIN(tracker->next.period, tracker->last.period);
}

static void look_ahead(struct tracker *tracker)
{
    double now = (double)tracker->now;
    tracker->guess = beat_filter_guess(&tracker->beat_filter, tracker->tempo.salience);
    tracker->guessed_time = now + tracker->guess.wait - EVIDENCE_DELAY;
    if (tracker->flywheel.holding) {
        struct even_beats even = tracker->flywheel.even;
        tracker->next = nearest_on(even, MAX(tracker->last.time + even.period, now));
    } else {
        tracker->next = (struct even_beats){tracker->guessed_time, tracker->guess.period};
        snap(tracker, &tracker->next);
    }
    double wait = tracker->next.time - now - COMMIT_AHEAD;
    tracker->committed = wait < 0.5 && is_a_new_beat(tracker);
    tracker->next_look = tracker->now + (int64_t)MIN(wait / 2, LOOK_EVERY);
}

/* For the beat that has just passed. */
static float beat_evidence(const struct tracker *tracker)
{
    return highest_of(trail_past(&tracker->beat_filter.evidence), EVIDENCE_SPAN);
}

static void update_confidence(struct tracker *tracker, bool steady)
{
    float evidence = beat_evidence(tracker);
    tracker->support =
        lerp(tracker->support, STEADY_ODDS * steady + EVIDENCE_ODDS * evidence, CONFIDENCE_SHARE);
    tracker->confidence = 1 / (1 + expf(-CONFIDENCE_BIAS - tracker->support));
}

static bool near_whole(double value, double tolerance)
{
    return fabs(value - round(value)) < tolerance;
}

/* Whether the filter follows the beat's own pulse: at its tempo, doubled or halved, and on its
 * beats or halfway between them. */
static bool filter_agrees(const struct tracker *tracker, struct even_beats beat)
{
    double half = beat.period / 2;
    return near_whole(log2(tracker->guess.period / beat.period), SNAP_SHARE) &&
           near_whole((tracker->guessed_time - beat.time) / half, SNAP_SLICES / half);
}

static void turn_flywheel(struct tracker *tracker, struct even_beats beat, bool exact)
{
    if (!tracker->grid.running) {
        tracker->flywheel = (struct flywheel){0};
        return;
    }
    bool silent = (double)tracker->quiet_slices > 2 * beat.period, clear = tracker->clarity > CLEAR;
    struct passing passing = {.beat = beat,
                              .exact = exact,
                              .struck = beat_evidence(tracker) > STRUCK,
                              .sure = tracker->confidence > SURE,
                              .idle = silent || tracker->dull_slices > 0,
                              .clear_beat = clear,
                              .other_beat = clear && !filter_agrees(tracker, beat),
                              .strength = tracker->strength,
                              .thump = tracker->thump};
    flywheel_beat(&tracker->flywheel, &passing);
    if (tracker->flywheel.holding) {
        /* So that the filter is still in step when the music comes back. */
        struct even_beats even = tracker->flywheel.even;
        double wait = nearest_on(even, beat.time + even.period).time - (double)tracker->now;
        beat_filter_suggest(&tracker->beat_filter, (float)wait + EVIDENCE_DELAY,
                            (float)even.period);
    }
}

static void pass_beat(struct tracker *tracker, int meter)
{
    struct even_beats beat = tracker->next;
    double interval = beat.time - tracker->last.time;
    float stray = (float)fabs(interval / tracker->last.period - 1);
    tracker->steady_beats =
        stray < STEADY_SHARE ? MIN(tracker->steady_beats + 1, SPARSE_STEADY_BEATS) : 0;
    tracker->clarity = tempo_clarity(&tracker->tempo, tracker->guess.period);
    update_confidence(tracker, stray < STEADY_SHARE);

    grid_fit_beat(&tracker->grid_fit, beat.time);
    bool exact = snap(tracker, &beat);
    turn_flywheel(tracker, beat, exact);
    /* The bars judge the beat before this one, whose whole span has now been heard. */
    double age = (double)tracker->now - tracker->last.time - 1;
    if (tracker->flywheel.holding)
        bars_count_on(&tracker->bars, meter);
    else
        bars_beat(&tracker->bars, (int)MIN(age, TRAIL_LENGTH), stray < REGULAR_SHARE, meter);

    tracker->last = beat;
    tracker->strength = tracker->thump = 0;
    tracker->committed = false;
}

static void watch_input(struct tracker *tracker, bool sounding)
{
    music_detect_step(&tracker->music_detect, flux_logs(&tracker->flux));
    tracker->quiet_slices = sounding ? 0 : tracker->quiet_slices + 1;
    /* Dense music can be as restless as noise, but it has a pulse. */
    bool pulsing = tracker->clarity > CLEAR && tempo_is_pulsing(&tracker->tempo);
    if (tracker->quiet_slices < SLICES_PER_SECOND / 2)
        music_gate_step(&tracker->music_gate, &tracker->opinion,
                        pulsing && tracker->clarity > FIRM);
    tracker->musical =
        tracker->music_detect.changing && (tracker->music_detect.moving_on || pulsing);
    if (tracker->musical) {
        tracker->dull_slices = 0;
        if (seconds_of(tracker->music_slices) <= FIRST_BEAT_ANYWAY_S)
            tracker->music_slices++;
    } else {
        /* Hiss at the gate's level flickers, and is no silence. */
        if (tracker->quiet_slices < SLICES_PER_SECOND / 2)
            tracker->dull_slices++;
        tracker->music_slices = MAX(tracker->music_slices - DULL_COST, 0);
    }
}

static bool has_beats(const struct tracker *tracker, const struct listen_options *options)
{
    /* Whatever the coast, the silence between dry drums is not the end of the music. */
    float quiet_s = seconds_of(tracker->quiet_slices);
    if (quiet_s > MAX(options->coast_s, tracker->last.period / SLICES_PER_SECOND))
        return false;
    if (tracker->grid.running)
        return seconds_of(tracker->dull_slices) < DULL_S && !tracker->music_gate.closed;
    if (options->sparse && (tracker->steady_beats < SPARSE_STEADY_BEATS || tracker->clarity < FIRM))
        return false;
    bool steady = tracker->steady_beats >= STEADY_BEATS && tracker->guess.share > 0.5f &&
                  tracker->clarity > CLEAR;
    return tracker->quiet_slices == 0 && tracker->musical &&
           music_gate_is_open(&tracker->music_gate) &&
           seconds_of(tracker->music_slices) > (steady ? FIRST_BEAT_S : FIRST_BEAT_ANYWAY_S);
}

static void publish(struct tracker *tracker, bool running)
{
    const struct tracker_timing *timing = &tracker->timing;
    struct grid grid = {.running = running,
                        .frame = timing->first_frame + tracker->now * timing->slice_frames,
                        .offset_frames =
                            (tracker->next.time - (double)tracker->now) * timing->slice_frames,
                        .beat_frames = tracker->next.period * timing->slice_frames,
                        .number = tracker->bars.number + is_a_new_beat(tracker),
                        .meter = MAX(tracker->bars.meter, 1)};
    tracker->grid =
        grid_doubled(grid, tempo_range_fold(&tracker->range, (float)tracker->next.period));
}

static const struct opinion no_opinion;

/* In a breakdown the network takes whatever is left for the beat, and is slow to think again. So
 * it is not asked until the music is back, and then not while an even kick knows better. */
static const struct opinion *heeded_opinion(struct tracker *tracker)
{
    const bool is_overruled =
        tracker->now < tracker->heeds_from && tracker->kick_witness.period > 0;
    if (tracker->flywheel.holding || is_overruled)
        tracker->heeds_from = tracker->now + RETHINK_SLICES;
    return tracker->now < tracker->heeds_from ? &no_opinion : &tracker->opinion;
}

void tracker_step(struct tracker *tracker, const float bands[FLUX_BANDS], const float *harmony,
                  bool sounding, const struct listen_options *options)
{
    float slices_per_minute = 60.0f * tracker->timing.rate_hz / tracker->timing.slice_frames;
    tempo_range_set(&tracker->range, slices_per_minute / options->bpm_max,
                    slices_per_minute / options->bpm_min);

    struct novelty *novelty = &tracker->novelty;
    flux_step(&tracker->flux, bands, novelty);
    if (harmony)
        chords_step(&tracker->chords, harmony);
    tracker->new_opinion = network_input_slice(&tracker->network_input, bands, &tracker->flux,
                                               novelty, harmony ? &tracker->chords : NULL);
    const struct network_frame *frame = tracker->new_opinion ? &tracker->network_input.frame : NULL;
    if (frame)
        network_step(tracker->network, frame, &tracker->opinion);
    float penalties[PERIOD_COUNT];
    memcpy(penalties, tracker->range.penalties, sizeof penalties);
    kick_witness_penalise(&tracker->kick_witness, penalties);
    const struct opinion *opinion = heeded_opinion(tracker);
    novelty->evidence += kick_witness_evidence(&tracker->kick_witness);
    if (tempo_step(&tracker->tempo, novelty, frame, &tracker->opinion, tracker->guess.period,
                   penalties))
        beat_filter_doubt(&tracker->beat_filter);
    /* The network can take a loud off-beat for the beat, and must never outvote an even kick. */
    const struct opinion *on_beats = tracker->kick_witness.period > 0 ? &no_opinion : opinion;
    beat_filter_step(&tracker->beat_filter, novelty, tracker->chords.change, on_beats,
                     tracker->tempo.salience);
    bars_step(&tracker->bars, &tracker->flux, novelty, harmony, opinion);
    watch_input(tracker, sounding);
    tracker->strength = MAX(tracker->strength, novelty->strength);
    tracker->thump = MAX(tracker->thump, novelty->thump);
    tracker->now++;

    if (tracker->committed && (double)tracker->now >= tracker->next.time + PASSED_BY)
        pass_beat(tracker, options->meter);
    if (!tracker->committed && tracker->now >= tracker->next_look)
        look_ahead(tracker);
    publish(tracker, has_beats(tracker, options));
}

bool tracker_is_idle(const struct tracker *tracker)
{
    return !tracker->grid.running && seconds_of(tracker->quiet_slices) > IDLE_S;
}
