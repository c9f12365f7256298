/* Decides the beats. Each source offers a grid of even beats, which may move at any time. The
 * clock plays the first beat of it that is far enough from the last one played, so that no change
 * of source, tempo or phase can give a double beat. */
#include <assert.h>

#include "base/numbers.h"
#include "engine/clock/clock_commands.h"
#include "engine/clock/clock_grid.h"
#include "engine/clock/clock_phrase.h"

/* What the source does not know is counted on from the last beat. */
static int64_t number_for(const struct clock *clock, const struct grid *next)
{
    if (clock->source->knows == KNOWS_BARS)
        return next->number;
    const struct beat *last = beat_history_last(&clock->history);
    int64_t in_bar = last && last->in_bar < next->meter ? last->in_bar : 0;
    if (clock->source->knows == KNOWS_DOWNBEATS && !clock->corrections.marked)
        in_bar = (next->number % next->meter + next->meter) % next->meter;
    int64_t bar = last ? last->bar : 0;
    if (last && (in_bar == 0 || in_bar < last->in_bar - 1))
        bar++;
    return bar * next->meter + in_bar;
}

static void play(struct clock *clock, struct hop *hop, const struct grid *next,
                 struct outbox *outbox)
{
    struct beat beat = {
        .frame = next->frame, .meter = next->meter, .beat_frames = next->beat_frames};
    if (!clock->source->keeps_late_frames)
        beat.frame = MAX(beat.frame, hop->from);
    int64_t number = phrase_number(clock, hop, next, number_for(clock, next));
    if (clock->corrections.mark_next) {
        clock_count_from(clock, number, next->meter);
        number = 0;
    }
    beat_renumber(&beat, number);
    int count = beat_history_add(&clock->history, &beat);

    struct beats *beats = &hop->beats;
    assert(beats->count < BEATS_PER_HOP_MAX);
    beats->list[beats->count++] = beat;
    beats->bpm = (float)bpm_of(hop, beat.beat_frames);
    outbox_emit(outbox, &(struct event){.sent = SENT_BEAT_TICK,
                                        .frame = beat.frame,
                                        .timing = TIMING_ON_BEAT,
                                        .numbers = {count, beat.in_bar, beats->bpm}});

    if (clock->source->is_internal)
        clock->fixed = grid_advanced(*next, 1);
    clock->corrections.strange_beats++;
    clock->corrections.mark_next = clock->new_source = clock->jumped = false;
}

/* The first beat decided from `frame` on that the grid does not bear out, or NULL. */
static const struct beat *first_void_beat(const struct beat_history *history,
                                          const struct grid *grid, int64_t frame)
{
    for (int i = 0; i < history->length; i++) {
        const struct beat *beat = &history->beats[i];
        if (beat->frame < frame)
            continue;
        if (!grid->running)
            return beat;
        struct grid near =
            grid_advanced(*grid, llround(grid_frames_to(grid, beat->frame) / grid->beat_frames));
        struct beat due = {.meter = grid->meter};
        beat_renumber(&due, near.number);
        if (llabs(near.frame - beat->frame) > 1 || due.in_bar != beat->in_bar)
            return beat;
    }
    return NULL;
}

/* Takes back what a DAW has made void, and lets the beats that it has made due be played. */
static void handle_discontinuity(struct clock *clock, struct hop *hop, const struct grid *grid,
                                 struct outbox *outbox)
{
    struct discontinuity *discontinuity = &clock->discontinuity;
    struct beat_history *history = &clock->history;
    const struct beat *void_beat = first_void_beat(
        history, grid, discontinuity->frame + (int64_t)MAX(clock->offset_frames, 0));
    if (void_beat) {
        int64_t frame = void_beat->frame;
        beat_history_withdraw(history, frame);
        outbox_emit(outbox, &(struct event){.kind = EVENT_WITHDRAW, .frame = frame});
        hop->beats.withdrawn = true;
        hop->beats.withdrawn_from = frame;
    }
    if (grid->running) {
        clock->owed_frames =
            (double)(hop->from - discontinuity->owed_frame) + MAX(-clock->offset_frames, 0);
        if (discontinuity->kind == DISCONTINUITY_JUMP)
            clock->jumped = true;
        double beats = grid_frames_to(grid, discontinuity->frame) / grid->beat_frames;
        struct grid landing = grid_advanced(*grid, (int64_t)floor(beats));
        history->has_landing = true;
        history->landing = (struct beat){
            .frame = landing.frame, .meter = grid->meter, .beat_frames = grid->beat_frames};
        beat_renumber(&history->landing, landing.number);
    }
    discontinuity->kind = DISCONTINUITY_NONE;
}

static void lead_followers(struct clock *clock, const struct hop *hop, const struct grid *grid,
                           bool has_jumped, struct outbox *outbox)
{
    struct grid next = *grid;
    if (grid->running) {
        next = clock_next_beat(clock, hop, grid);
        next.number = number_for(clock, &next);
    }
    steady_step(&clock->steady, hop, clock->source, &next, has_jumped);
    struct steady_grid *steady = &clock->steady.grid;
    steady->beat_type = clock->follower.beat_type ? clock->follower.beat_type : 4;
    steady->playback_frames = hop->latency.playback_frames;
    steady->leads_link = clock_leads(hop->settings, PARAM_CLOCK_SEND_LINK, CLOCK_SOURCE_LINK);
    steady->leads_midi = clock_leads(hop->settings, PARAM_CLOCK_SEND_MIDI, CLOCK_SOURCE_MIDI);
    steady->leads_transport =
        clock_leads(hop->settings, PARAM_CLOCK_SEND_TRANSPORT, CLOCK_SOURCE_TRANSPORT);
    steady_board_post(&outbox->engine_stats->steady_board, steady);
}

static void clock_step(void *self, struct hop *hop, struct outbox *outbox)
{
    struct clock *clock = self;
    struct beats *beats = &hop->beats;
    beats->count = 0;
    beats->withdrawn = false;

    if (clock->source->is_heard)
        corrections_review(&clock->corrections, &hop->heard.grid);
    clock->state = clock->source->watch ? clock->source->watch(clock, hop) : CLOCK_RUNNING;
    outbox->engine_stats->clock_state = clock->state;
    const bool has_jumped = clock->discontinuity.kind == DISCONTINUITY_JUMP;
    phrase_follow(clock, hop);
    struct grid grid = clock_grid(clock, hop);
    if (clock->discontinuity.kind != DISCONTINUITY_NONE)
        handle_discontinuity(clock, hop, &grid, outbox);
    beats->running = grid.running;
    if (grid.running && !clock->source->is_heard)
        beats->bpm = (float)bpm_of(hop, grid.beat_frames);

    while (grid.running && beats->count < BEATS_PER_HOP_MAX) {
        struct grid next = clock_next_beat(clock, hop, &grid);
        if (next.frame >= hop->until || hop->from == hop->until)
            break;
        play(clock, hop, &next, outbox);
        grid = clock_grid(clock, hop);
    }
    if (hop->from < hop->until)
        clock->owed_frames = 0;
    beats->pulse = beat_history_pulse(&clock->history, hop->now);
    lead_followers(clock, hop, &grid, has_jumped, outbox);
}

static void change_source(struct clock *clock, const struct hop *hop,
                          const struct clock_source *source)
{
    clock->new_source = true;
    clock->source = source;
    clock->jumped = clock->history.has_landing = clock->drop_waits = false;
    clock->corrections = (struct corrections){0};
    clock->follower = (struct follower){0};
    clock->remote = (struct remote){0};
    clock->midi = (struct midi_follower){0};
    clock->discontinuity = (struct discontinuity){0};
    /* The fixed clock picks up from the last beat, if that is recent. */
    const struct beat *last = beat_history_last(&clock->history);
    double beat_frames = fixed_beat_frames(hop);
    double wait = last ? (double)(last->frame - hop->until) + beat_frames : 0;
    clock->fixed = (struct grid){.running = true,
                                 .frame = hop->until,
                                 .offset_frames = MAX(wait, 0),
                                 .beat_frames = beat_frames};
}

static void clock_refresh(void *self, struct hop *hop, struct outbox *outbox)
{
    (void)outbox;
    struct clock *clock = self;
    const struct settings *settings = hop->settings;
    const struct clock_source *source =
        &clock_sources[settings_integer(settings, PARAM_CLOCK_SOURCE)];
    hop->beats.history = &clock->history;
    if (source != clock->source)
        change_source(clock, hop, source);
    fixed_set_tempo(&clock->fixed, hop->until, fixed_beat_frames(hop));
    int meter = settings_integer(settings, PARAM_CLOCK_METER);
    clock->fixed.meter = meter ? meter : 4;

    struct range range = settings_range(settings, PARAM_CLOCK_BPM_MIN, PARAM_CLOCK_BPM_MAX);
    if (source->is_heard &&
        (range.low != clock->bpm_range.low || range.high != clock->bpm_range.high))
        clock->corrections = (struct corrections){0};
    clock->bpm_range = range;

    double offset = settings_number(settings, PARAM_CLOCK_OFFSET_MS) * 1e-3 * hop->rate_hz;
    if (source->is_heard)
        offset -= latency_round_trip_frames(&hop->latency);
    if (!source->is_internal)
        clock->owed_frames += MAX(clock->offset_frames - offset, 0);
    clock->offset_frames = offset;
}

static void clock_stream(void *self, const struct hop *hop, int64_t frame, struct outbox *outbox)
{
    const struct clock *clock = self;
    float confidence = clock->source->is_heard ? hop->heard.confidence : 1;
    if (clock->state == CLOCK_NO_TEMPO)
        confidence = 0;
    OUTBOX_SEND(outbox, SENT_BEAT_BPM, frame, hop->beats.bpm);
    OUTBOX_SEND(outbox, SENT_BEAT_CONFIDENCE, frame, hop->beats.running ? confidence : 0);
}

/* The other sources follow the world outside, so only the fixed clock has a state to keep. */
static void clock_save(const void *self, const struct hop *hop, struct archive *archive)
{
    const struct clock *clock = self;
    if (!clock->source->is_internal)
        return;
    archive_begin(archive, "clock");
    archive_put_frame(archive, clock->fixed.frame);
    archive_put_number(archive, clock->fixed.offset_frames);
    archive_put_number(archive, clock->corrections.mark_next);
    archive_put_number(archive, clock->corrections.doubled);
    archive_put_number(archive, (double)(clock->fixed.number % COUNTER_WRAP));
    archive_put_number(archive, clock->drop_waits);
    archive_put_frame(archive, clock->drop_waits ? clock->drop_frame : hop->now);
    beat_history_save(&clock->history, archive);
}

static void clock_load(void *self, struct hop *hop, const struct archive *archive,
                       struct outbox *outbox)
{
    (void)outbox;
    struct clock *clock = self;
    struct record record = {archive};
    if (!clock->source->is_internal || !record_next(&record, "clock"))
        return;
    clock->fixed.frame = record_frame(&record);
    clock->fixed.offset_frames = record_number(&record, -1e8, 1e8, 0) * record_rate_ratio(&record);
    clock->corrections.mark_next = record_number(&record, 0, 1, 0) > 0;
    clock->corrections.doubled = record_number(&record, 0, 1, 0) > 0;
    clock->fixed.number = (int64_t)record_number(&record, -COUNTER_WRAP, COUNTER_WRAP, 0);
    clock->drop_waits = record_number(&record, 0, 1, 0) > 0;
    clock->drop_frame = record_frame(&record);
    clock->new_source = false;
    clock->owed_frames = 0;
    clock->taps.count = 0;
    beat_history_load(&clock->history, hop, archive);
}

const struct part clock_part = {.bytes = sizeof(struct clock),
                                .refresh_on = {"/clock"},
                                .refresh = clock_refresh,
                                .handle_command = clock_handle_command,
                                .step = clock_step,
                                .stream = clock_stream,
                                .save = clock_save,
                                .load = clock_load};
