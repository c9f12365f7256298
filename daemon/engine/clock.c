/* Decides the beats. Each source offers a grid of even beats, which may move at any time. The
 * clock plays the first beat of it that is far enough from the last one played, so that no change
 * of source, tempo or phase can give a double beat. */
#include "base/numbers.h"
#include "engine/clock_fixed.h"
#include "engine/clock_ledger.h"
#include "engine/clock_transport.h"

enum source { SOURCE_AUDIO, SOURCE_TRANSPORT, SOURCE_FIXED };

enum { OCTAVES_MAX = 3, BEATS_TO_FORGET = 8 };

static const double SLOWEST_BPM = 20, FASTEST_BPM = 400;
/* The least time from one beat to the next, in periods. */
static const double RESTS[] = {
    [SOURCE_AUDIO] = 0.4, [SOURCE_TRANSPORT] = 0.5, [SOURCE_FIXED] = 0.5};
static const double REST_AT_NEW_SOURCE = 0.6;
static const double REST_AT_JUMP_S = 0.12; /* closer than this, a DAW's loop repeats one beat */
static const double LATE_S = 0.03;         /* a beat that moved this far into the past is played */
static const double SAME_TEMPO_OCTAVES = 0.06;

/* The user's corrections to a source. For `audio` they last until the song changes. */
struct corrections {
    int octaves;       /* doubled so many times; halved below 0 */
    bool doubled;      /* the fixed clock was, and its grid has counted since */
    bool marked;       /* a downbeat was marked, so the tracker's bars are overruled */
    bool mark_next;    /* and it is the next beat to be decided */
    int64_t bars;      /* added to a DAW's bar */
    int beats;         /* and to its beat */
    double period;     /* the tracker's, in frames, when last it fitted these corrections */
    int strange_beats; /* in a row since then */
};

struct clock {
    enum source source;
    struct grid fixed; /* its beat is the next to be decided */
    struct taps taps;
    struct follower follower;
    struct corrections corrections;
    struct ledger ledger;
    double offset_frames;
    struct range bpm_range;
    /* For the next beat only. */
    bool new_source, jumped;
    double owed_frames; /* how far before the span it may lie */
};

static double bpm_of(const struct moment *moment, double period_frames)
{
    return 60.0 * moment->rate_hz / period_frames;
}

static double fixed_period(const struct moment *moment)
{
    return 60.0 * moment->rate_hz / settings_number(moment->settings, PARAM_CLOCK_BPM);
}

/* The source's grid with the user's corrections. */
static struct grid current_grid(const struct clock *clock, const struct moment *moment)
{
    if (clock->source == SOURCE_FIXED)
        return clock->fixed;
    struct grid grid = clock->source == SOURCE_AUDIO ? moment->heard.grid : clock->follower.grid;
    if (!grid.running)
        return grid;
    const struct corrections *corrections = &clock->corrections;
    grid = grid_doubled(grid, corrections->octaves);
    grid.offset_frames += clock->offset_frames;
    grid.number += corrections->bars * grid.meter + corrections->beats;
    return grid;
}

/* The grid, seen from the next beat to be played. */
static struct grid next_beat(const struct clock *clock, const struct moment *moment,
                             const struct grid *grid)
{
    double late = MAX(clock->owed_frames, LATE_S * moment->rate_hz);
    double earliest = grid_frames_to(grid, moment->from) - late;
    const struct beat *last = ledger_last(&clock->ledger);
    if (last) {
        double rest = clock->new_source
                          ? REST_AT_NEW_SOURCE * grid->period_frames
                          : RESTS[clock->source] * MIN(grid->period_frames, last->period_frames);
        if (clock->jumped)
            rest = MIN(rest, REST_AT_JUMP_S * moment->rate_hz);
        earliest = MAX(earliest, grid_frames_to(grid, last->frame) + rest);
    }
    return grid_advanced(*grid, (int64_t)ceil(earliest / grid->period_frames));
}

/* A DAW knows the bar and the place, the tracker only the place, and the fixed clock neither. */
static int64_t number_for(const struct clock *clock, const struct grid *next)
{
    if (clock->source == SOURCE_TRANSPORT)
        return next->number;
    const struct beat *last = ledger_last(&clock->ledger);
    int64_t place = last && last->place < next->meter ? last->place : 0;
    if (clock->source == SOURCE_AUDIO && !clock->corrections.marked)
        place = (next->number % next->meter + next->meter) % next->meter;
    int64_t bar = last ? last->bar + (place == 0 || place < last->place - 1) : 0;
    return bar * next->meter + place;
}

/* Shifts a DAW's count, so that the beat of that number becomes 0. */
static void count_from(struct clock *clock, int64_t number, int meter)
{
    if (clock->source != SOURCE_TRANSPORT)
        return;
    struct corrections *corrections = &clock->corrections;
    int64_t shift = corrections->bars * meter + corrections->beats - number;
    corrections->bars = shift / meter;
    corrections->beats = (int)(shift % meter);
}

/* Corrections to the tracker hold while it keeps its tempo. If it only changes its own mind about
 * the multiple, the tempo that the user chose stays. */
static void review_corrections(struct corrections *corrections, const struct grid *tracked)
{
    if (corrections->octaves == 0 && !corrections->marked)
        return;
    if (!tracked->running) {
        *corrections = (struct corrections){0};
        return;
    }
    double change = log2(tracked->period_frames / corrections->period);
    if (fabs(change - round(change)) < SAME_TEMPO_OCTAVES) {
        corrections->octaves += (int)lround(change);
        corrections->period = tracked->period_frames;
        corrections->strange_beats = 0;
    } else if (corrections->strange_beats >= BEATS_TO_FORGET) {
        *corrections = (struct corrections){0};
    }
}

static void play(struct clock *clock, struct moment *moment, const struct grid *next,
                 struct outbox *outbox)
{
    struct beat beat = {
        .frame = next->frame, .meter = next->meter, .period_frames = next->period_frames};
    if (clock->source != SOURCE_TRANSPORT)
        beat.frame = MAX(beat.frame, moment->from);
    int64_t number = number_for(clock, next);
    if (clock->corrections.mark_next) {
        count_from(clock, number, next->meter);
        number = 0;
    }
    beat_renumber(&beat, number);
    int count = ledger_add(&clock->ledger, &beat);

    struct pulse *pulse = &moment->pulse;
    pulse->beats[pulse->count++] = beat;
    pulse->bpm = (float)bpm_of(moment, beat.period_frames);
    outbox_emit(outbox, &(struct event){.sent = SENT_BEAT_TICK,
                                        .frame = beat.frame,
                                        .timing = TIMING_ON_BEAT,
                                        .numbers = {count, beat.place, pulse->bpm}});

    if (clock->source == SOURCE_FIXED)
        clock->fixed = grid_advanced(*next, 1);
    clock->corrections.strange_beats += clock->corrections.strange_beats < BEATS_TO_FORGET;
    clock->corrections.mark_next = clock->new_source = clock->jumped = false;
}

/* The first beat decided from `frame` on that the grid does not bear out, or NULL. */
static const struct beat *first_void_beat(const struct ledger *ledger, const struct grid *grid,
                                          int64_t frame)
{
    for (int i = 0; i < ledger->length; i++) {
        const struct beat *beat = &ledger->beats[i];
        if (beat->frame < frame)
            continue;
        if (!grid->running)
            return beat;
        struct grid near =
            grid_advanced(*grid, llround(grid_frames_to(grid, beat->frame) / grid->period_frames));
        struct beat due = {.meter = grid->meter};
        beat_renumber(&due, near.number);
        if (llabs(near.frame - beat->frame) > 1 || due.place != beat->place)
            return beat;
    }
    return NULL;
}

/* Takes back what a DAW has made void, and lets the beats that it has made due be played. */
static void meet_upset(struct clock *clock, struct moment *moment, const struct grid *grid,
                       struct outbox *outbox)
{
    struct follower *follower = &clock->follower;
    struct ledger *ledger = &clock->ledger;
    const struct beat *void_beat = first_void_beat(ledger, grid, follower->upset_frame);
    if (void_beat) {
        int64_t frame = void_beat->frame;
        ledger_withdraw(ledger, frame);
        outbox_emit(outbox, &(struct event){.kind = EVENT_WITHDRAW, .frame = frame});
        moment->pulse.withdrawn = true;
        moment->pulse.withdrawn_from = frame;
    }
    if (grid->running) {
        clock->owed_frames = (double)(moment->from - follower->owed_frame);
        clock->jumped |= follower->upset == UPSET_JUMP;
        double beats = grid_frames_to(grid, follower->upset_frame) / grid->period_frames;
        struct grid landing = grid_advanced(*grid, (int64_t)floor(beats));
        ledger->has_landing = true;
        ledger->landing = (struct beat){
            .frame = landing.frame, .meter = grid->meter, .period_frames = grid->period_frames};
        beat_renumber(&ledger->landing, landing.number);
    }
    follower->upset = UPSET_NONE;
}

static void clock_step(void *self, struct moment *moment, struct outbox *outbox)
{
    struct clock *clock = self;
    struct pulse *pulse = &moment->pulse;
    pulse->count = 0;
    pulse->withdrawn = false;

    if (clock->source == SOURCE_AUDIO)
        review_corrections(&clock->corrections, &moment->heard.grid);
    struct grid grid = current_grid(clock, moment);
    if (clock->follower.upset != UPSET_NONE)
        meet_upset(clock, moment, &grid, outbox);
    pulse->running = grid.running;
    if (grid.running && clock->source != SOURCE_AUDIO)
        pulse->bpm = (float)bpm_of(moment, grid.period_frames);

    while (grid.running && pulse->count < BEATS_PER_HOP_MAX) {
        struct grid next = next_beat(clock, moment, &grid);
        if (next.frame >= moment->until || moment->from == moment->until)
            break;
        play(clock, moment, &next, outbox);
        grid = current_grid(clock, moment);
    }
    if (moment->from < moment->until)
        clock->owed_frames = 0;
    pulse->decay = ledger_pulse(&clock->ledger, moment->now);
}

static void change_source(struct clock *clock, const struct moment *moment, enum source source)
{
    clock->source = source;
    clock->new_source = true;
    clock->jumped = clock->ledger.has_landing = false;
    clock->corrections = (struct corrections){0};
    clock->follower = (struct follower){0};
    /* The fixed clock picks up from the last beat, if that is recent. */
    const struct beat *last = ledger_last(&clock->ledger);
    double period = fixed_period(moment);
    double wait = last ? (double)(last->frame - moment->until) + period : 0;
    clock->fixed = (struct grid){.running = true,
                                 .frame = moment->until,
                                 .offset_frames = MAX(wait, 0),
                                 .period_frames = period};
}

static void clock_refresh(void *self, struct moment *moment, struct outbox *outbox)
{
    (void)outbox;
    struct clock *clock = self;
    const struct settings *settings = moment->settings;
    enum source source = settings_integer(settings, PARAM_CLOCK_SOURCE);
    if (source != clock->source)
        change_source(clock, moment, source);
    fixed_set_period(&clock->fixed, moment->until, fixed_period(moment));
    int meter = settings_integer(settings, PARAM_CLOCK_METER);
    clock->fixed.meter = meter ? meter : 4;

    struct range range = settings_range(settings, PARAM_CLOCK_BPM_MIN, PARAM_CLOCK_BPM_MAX);
    if (source == SOURCE_AUDIO &&
        (range.low != clock->bpm_range.low || range.high != clock->bpm_range.high))
        clock->corrections = (struct corrections){0};
    clock->bpm_range = range;

    double offset = settings_number(settings, PARAM_CLOCK_OFFSET_MS) * 1e-3 * moment->rate_hz;
    if (source != SOURCE_FIXED)
        clock->owed_frames += MAX(clock->offset_frames - offset, 0);
    clock->offset_frames = offset;
}

static void tap(struct clock *clock, struct moment *moment, const struct command *command,
                struct outbox *outbox)
{
    if (clock->source != SOURCE_FIXED) {
        outbox_refuse(outbox, moment->now, command,
                      "taps set the fixed clock; first set /clock/source to fixed");
        return;
    }
    double period = fixed_tap(&clock->fixed, &clock->taps, moment->now, moment->rate_hz);
    if (period > 0)
        outbox_set_number(outbox, moment->now, PARAM_CLOCK_BPM, (float)bpm_of(moment, period));
    clock->fixed.period_frames = fixed_period(moment);
}

static void mark_downbeat(struct clock *clock, const struct moment *moment)
{
    struct ledger *ledger = &clock->ledger;
    struct grid grid = current_grid(clock, moment);
    int64_t distance = grid.running ? next_beat(clock, moment, &grid).frame - moment->now : 0;
    int nearest = -1;
    for (int i = 0; i < ledger->length; i++) {
        if (llabs(ledger->beats[i].frame - moment->now) < distance) {
            distance = llabs(ledger->beats[i].frame - moment->now);
            nearest = i;
        }
    }
    if (clock->source == SOURCE_AUDIO && grid.running) {
        clock->corrections.marked = true;
        clock->corrections.period = moment->heard.grid.period_frames;
    }
    clock->corrections.doubled = false;
    clock->corrections.mark_next = nearest < 0;
    if (nearest < 0)
        return;
    count_from(clock, ledger->beats[nearest].number, grid.meter);
    for (int i = nearest; i < ledger->length; i++)
        beat_renumber(&ledger->beats[i], i - nearest);
}

static void change_octave(struct clock *clock, struct moment *moment, const struct command *command,
                          struct outbox *outbox)
{
    int step = command->id == COMMAND_CLOCK_DOUBLE ? 1 : -1;
    struct corrections *corrections = &clock->corrections;
    struct grid grid = current_grid(clock, moment);
    if (!grid.running && clock->source == SOURCE_AUDIO) {
        outbox_refuse(outbox, moment->now, command, "there is no beat to change yet");
        return;
    }
    float bpm = grid.running ? ldexpf((float)bpm_of(moment, grid.period_frames), step) : 0;
    if ((grid.running && (step > 0 ? bpm > FASTEST_BPM : bpm < SLOWEST_BPM)) ||
        abs(corrections->octaves + step) > OCTAVES_MAX) {
        outbox_refuse(outbox, moment->now, command, "the tempo would leave %g to %g BPM",
                      SLOWEST_BPM, FASTEST_BPM);
    } else if (clock->source == SOURCE_FIXED) {
        /* Halving keeps the beats that there were before a doubling, or else the bar's first. */
        const struct beat *last = ledger_last(&clock->ledger);
        if (!corrections->doubled)
            grid.number = last ? last->place : 0;
        corrections->doubled |= step > 0;
        outbox_set_number(outbox, moment->now, PARAM_CLOCK_BPM, bpm);
        clock->fixed = grid_doubled(grid, step);
        clock->fixed.period_frames = fixed_period(moment);
    } else {
        corrections->octaves += step;
        corrections->beats = step > 0 ? corrections->beats * 2 : corrections->beats / 2;
        corrections->period = moment->heard.grid.period_frames;
    }
}

static void nudge(struct clock *clock, struct moment *moment, double ms, struct outbox *outbox)
{
    if (clock->source == SOURCE_FIXED) {
        double frames = ms * 1e-3 * moment->rate_hz;
        clock->fixed.offset_frames += frames;
        clock->owed_frames += MAX(-frames, 0);
        return;
    }
    outbox_set_number(outbox, moment->now, PARAM_CLOCK_OFFSET_MS,
                      settings_number(moment->settings, PARAM_CLOCK_OFFSET_MS) + (float)ms);
}

static void clock_obey(void *self, struct moment *moment, const struct command *command,
                       struct outbox *outbox)
{
    struct clock *clock = self;
    switch (command->id) {
    case COMMAND_TRANSPORT:
        if (clock->source == SOURCE_TRANSPORT)
            follower_report(&clock->follower, &command->transport, moment->rate_hz,
                            settings_number(moment->settings, PARAM_CLOCK_BPM),
                            settings_integer(moment->settings, PARAM_CLOCK_METER));
        break;
    case COMMAND_CLOCK_TAP:
        tap(clock, moment, command, outbox);
        break;
    case COMMAND_CLOCK_DOWNBEAT:
        mark_downbeat(clock, moment);
        break;
    case COMMAND_CLOCK_DOUBLE:
    case COMMAND_CLOCK_HALVE:
        change_octave(clock, moment, command, outbox);
        break;
    case COMMAND_CLOCK_NUDGE:
        nudge(clock, moment, command->numbers[0], outbox);
        break;
    default:
        break;
    }
}

static void clock_stream(void *self, const struct moment *moment, int64_t frame,
                         struct outbox *outbox)
{
    const struct clock *clock = self;
    float confidence = clock->source == SOURCE_AUDIO ? moment->heard.confidence : 1;
    OUTBOX_SEND(outbox, SENT_BEAT_BPM, frame, moment->pulse.bpm);
    OUTBOX_SEND(outbox, SENT_BEAT_CONFIDENCE, frame, moment->pulse.running ? confidence : 0);
    ledger_stream(&clock->ledger, moment, frame, outbox);
}

/* The other sources follow the world outside, so only the fixed clock has a state to keep. */
static void clock_save(const void *self, const struct moment *moment, struct archive *archive)
{
    (void)moment;
    const struct clock *clock = self;
    if (clock->source != SOURCE_FIXED)
        return;
    archive_begin(archive, "clock");
    archive_put_frame(archive, clock->fixed.frame);
    archive_put_number(archive, clock->fixed.offset_frames);
    archive_put_number(archive, clock->corrections.mark_next);
    archive_put_number(archive, clock->corrections.doubled);
    archive_put_number(archive, (double)(clock->fixed.number % COUNTER_WRAP));
    ledger_save(&clock->ledger, archive);
}

static void clock_load(void *self, struct moment *moment, const struct archive *archive,
                       struct outbox *outbox)
{
    (void)outbox;
    struct clock *clock = self;
    struct record record = {archive};
    if (clock->source != SOURCE_FIXED || !record_next(&record, "clock"))
        return;
    clock->fixed.frame = record_frame(&record);
    clock->fixed.offset_frames = record_number(&record, -1e8, 1e8, 0) * record_rate_ratio(&record);
    clock->corrections.mark_next = record_number(&record, 0, 1, 0) > 0;
    clock->corrections.doubled = record_number(&record, 0, 1, 0) > 0;
    clock->fixed.number = (int64_t)record_number(&record, -COUNTER_WRAP, COUNTER_WRAP, 0);
    clock->new_source = false;
    clock->owed_frames = 0;
    clock->taps.count = 0;
    ledger_load(&clock->ledger, moment, archive);
}

const struct part clock_part = {.bytes = sizeof(struct clock),
                                .refresh = clock_refresh,
                                .obey = clock_obey,
                                .step = clock_step,
                                .stream = clock_stream,
                                .save = clock_save,
                                .load = clock_load};
