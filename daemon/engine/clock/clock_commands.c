#include "engine/clock/clock_commands.h"

#include "base/numbers.h"
#include "engine/clock/clock_grid.h"

enum { OCTAVES_MAX = 3 };

static const double SLOWEST_BPM = 20, FASTEST_BPM = 400;

static void tap(struct clock *clock, struct hop *hop, const struct command *command,
                struct outbox *outbox)
{
    if (!clock->source->is_internal) {
        outbox_refuse(outbox, hop->now, command,
                      "taps set the fixed clock; first set /clock/source to fixed");
        return;
    }
    double beat_frames = fixed_tap(&clock->fixed, &clock->taps, hop->now, hop->rate_hz);
    if (beat_frames > 0)
        automation_set_number(outbox->automation, hop->now, PARAM_CLOCK_BPM,
                              (float)bpm_of(hop, beat_frames));
    clock->fixed.beat_frames = fixed_beat_frames(hop);
}

static void mark_downbeat(struct clock *clock, const struct hop *hop)
{
    struct beat_history *history = &clock->history;
    struct grid grid = clock_grid(clock, hop);
    int64_t distance = grid.running ? clock_next_beat(clock, hop, &grid).frame - hop->now : 0;
    int nearest = -1;
    for (int i = 0; i < history->length; i++) {
        if (llabs(history->beats[i].frame - hop->now) < distance) {
            distance = llabs(history->beats[i].frame - hop->now);
            nearest = i;
        }
    }
    if (clock->source->is_heard && grid.running) {
        clock->corrections.marked = true;
        clock->corrections.marked_by_drop = false;
        clock->corrections.beat_frames = hop->heard.grid.beat_frames;
    }
    clock->corrections.doubled = clock->drop_waits = false;
    clock->corrections.mark_next = nearest < 0;
    if (nearest < 0)
        return;
    clock_count_from(clock, history->beats[nearest].number, grid.meter);
    for (int i = nearest; i < history->length; i++)
        beat_renumber(&history->beats[i], i - nearest);
}

static void change_octave(struct clock *clock, struct hop *hop, const struct command *command,
                          struct outbox *outbox)
{
    int step = command->id == COMMAND_CLOCK_DOUBLE ? 1 : -1;
    struct corrections *corrections = &clock->corrections;
    struct grid grid = clock_grid(clock, hop);
    if (!grid.running && clock->source->is_heard) {
        outbox_refuse(outbox, hop->now, command, "there is no beat to change yet");
        return;
    }
    float bpm = grid.running ? ldexpf((float)bpm_of(hop, grid.beat_frames), step) : 0;
    const bool too_fast = step > 0 && bpm > FASTEST_BPM, too_slow = step < 0 && bpm < SLOWEST_BPM;
    if ((grid.running && (too_fast || too_slow)) ||
        abs(corrections->octaves + step) > OCTAVES_MAX) {
        outbox_refuse(outbox, hop->now, command, "the tempo would leave %g to %g BPM", SLOWEST_BPM,
                      FASTEST_BPM);
    } else if (clock->source->is_internal) {
        /* Halving keeps the beats that there were before a doubling, or else the bar's first. */
        const struct beat *last = beat_history_last(&clock->history);
        if (!corrections->doubled)
            grid.number = last ? last->in_bar : 0;
        if (step > 0)
            corrections->doubled = true;
        automation_set_number(outbox->automation, hop->now, PARAM_CLOCK_BPM,
                              ldexpf(automation_value(outbox->automation, PARAM_CLOCK_BPM), step));
        clock->fixed = grid_doubled(grid, step);
        clock->fixed.beat_frames = fixed_beat_frames(hop);
    } else {
        corrections->octaves += step;
        corrections->beats = step > 0 ? corrections->beats * 2 : corrections->beats / 2;
        corrections->beat_frames = hop->heard.grid.beat_frames;
    }
}

static void nudge(struct clock *clock, struct hop *hop, double ms, struct outbox *outbox)
{
    if (clock->source->is_internal) {
        double frames = ms * 1e-3 * hop->rate_hz;
        clock->fixed.offset_frames += frames;
        clock->owed_frames += MAX(-frames, 0);
        return;
    }
    automation_set_number(outbox->automation, hop->now, PARAM_CLOCK_OFFSET_MS,
                          automation_value(outbox->automation, PARAM_CLOCK_OFFSET_MS) + (float)ms);
}

void clock_handle_command(void *self, struct hop *hop, const struct command *command,
                          struct outbox *outbox)
{
    struct clock *clock = self;
    switch (command->id) {
    case COMMAND_CLOCK_TAP:
        tap(clock, hop, command, outbox);
        break;
    case COMMAND_CLOCK_DOWNBEAT:
        mark_downbeat(clock, hop);
        break;
    case COMMAND_CLOCK_DOUBLE:
    case COMMAND_CLOCK_HALVE:
        change_octave(clock, hop, command, outbox);
        break;
    case COMMAND_CLOCK_NUDGE:
        nudge(clock, hop, command->numbers[0], outbox);
        break;
    default:
        if (clock->source->handle_command)
            clock->source->handle_command(clock, hop, command);
        break;
    }
}
